import { numeric, optionalNumeric, upperText } from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';
import { pageOf, resultOf } from './envelope.ts';

/** The reply also holds the key itself, which is never picked. */
export const keyReply = resultOf(
  z.object({ readOnly: z.literal([0, 1]), permissions: z.record(z.string(), z.array(z.string()).nullable()) }),
);

/** `older_unified` keeps inverse contracts in a wallet of their own, and `classic` keeps spot and contracts apart. */
export type AccountMode = 'unified' | 'older_unified' | 'classic';

function modeOf(status: number): AccountMode {
  if (status >= 5) return 'unified';
  return status >= 3 ? 'older_unified' : 'classic';
}

export const accountReply = resultOf(z.object({ unifiedMarginStatus: z.int(), marginMode: z.string() })).transform(
  ({ unifiedMarginStatus, marginMode }) => ({ mode: modeOf(unifiedMarginStatus), marginMode }),
);

const coin = z.object({
  coin: upperText,
  walletBalance: numeric,
  /** After loans, and with unrealized profit. A classic spot wallet leaves it blank. */
  equity: optionalNumeric,
  unrealisedPnl: optionalNumeric,
  borrowAmount: optionalNumeric,
  free: optionalNumeric,
  availableToWithdraw: optionalNumeric,
  locked: optionalNumeric,
  totalOrderIM: optionalNumeric,
  totalPositionIM: optionalNumeric,
});
export const walletReply = resultOf(
  z.object({ list: z.array(z.object({ accountType: z.string(), coin: rowsOf(coin) })) }),
);

export const fundingWalletReply = resultOf(
  z.object({
    balance: rowsOf(z.object({ coin: upperText, walletBalance: numeric, transferBalance: optionalNumeric })),
  }),
).transform(({ balance }) => balance);

export const earnReply = pageOf(z.object({ coin: upperText, amount: numeric }));

const coinDetail = z.array(z.object({ coin: upperText, equity: numeric })).nullish();
const overviewWallet = z
  .object({
    accountType: z.string().min(1),
    totalEquity: numeric,
    valuationCurrency: upperText,
    coinDetail,
    categories: z.array(z.object({ coinDetail })).nullish(),
  })
  .transform(({ coinDetail: own, categories, ...wallet }) => {
    const parts = own?.length ? [own] : (categories ?? []).map((category) => category.coinDetail ?? []);
    const isItemised = parts.length > 0 && parts.every((part) => part.length > 0);
    return { ...wallet, coins: isItemised ? parts.flat() : undefined };
  });
export type OverviewWallet = z.output<typeof overviewWallet>;
export const overviewReply = pageOf(overviewWallet);

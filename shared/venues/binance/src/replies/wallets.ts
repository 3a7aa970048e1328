import { subtract, sum } from '@marketglass/core/decimal';
import { identifier, numeric, optionalNumeric } from '@marketglass/gate/reply-fields';
import { type Rows, rowsOf } from '@marketglass/gate/rows';
import type { Balance } from '@marketglass/markets/model/balance';
import { z } from 'zod';

/** A balance, and what it is worth with its unrealized profit. */
export type Holding = Omit<Balance, 'wallet'> & { equity: number };

const asset = z.string().min(1);

/** The rows under one key of a reply. */
export function rowsUnder<Row>(key: string, row: z.ZodType<Row>) {
  return z.looseObject({ [key]: rowsOf(row) }).transform((reply) => reply[key] as Rows<Row>);
}

function plainHolding(name: string, total: number, available: number | null, locked: number | null): Holding {
  return { asset: name, total, available, locked, unrealizedPnl: null, equity: total };
}

export const productsReply = z.object({
  isMarginEnabled: z.boolean(),
  isFutureEnabled: z.boolean(),
  isOptionsEnabled: z.boolean(),
  isPortfolioMarginRetailEnabled: z.boolean(),
});
export type Products = z.output<typeof productsReply>;

export const restrictionsReply = z
  .object({
    enableSpotAndMarginTrading: z.boolean(),
    enableWithdrawals: z.boolean(),
    enableMargin: z.boolean().optional(),
    enableFutures: z.boolean().optional(),
    enableVanillaOptions: z.boolean().optional(),
    enablePortfolioMarginTrading: z.boolean().optional(),
    enableFixApiTrade: z.boolean().optional(),
    enableInternalTransfer: z.boolean().optional(),
    permitsUniversalTransfer: z.boolean().optional(),
  })
  .transform(({ enableWithdrawals, enableInternalTransfer, permitsUniversalTransfer, ...trading }) => ({
    canTrade: Object.values(trading).includes(true),
    canTradeFutures: trading.enableFutures === true,
    canWithdraw: [enableWithdrawals, enableInternalTransfer, permitsUniversalTransfer].includes(true),
  }));

/** Each wallet's value in BTC. */
export const overviewReply = z.array(z.object({ walletName: z.string().min(1), balance: numeric }));

export const earnValueReply = z.object({ totalAmountInBTC: numeric }).transform((reply) => reply.totalAmountInBTC);

export const spotReply = rowsUnder(
  'balances',
  z
    .object({ asset, free: numeric, locked: numeric })
    .transform((row) => plainHolding(row.asset, sum([row.free, row.locked]), row.free, row.locked)),
);

export const fundingWalletReply = rowsOf(
  z.object({ asset, free: numeric, locked: numeric, freeze: numeric, withdrawing: numeric }).transform((row) => {
    const locked = sum([row.locked, row.freeze, row.withdrawing]);
    return plainHolding(row.asset, sum([row.free, locked]), row.free, locked);
  }),
);

const marginAsset = z
  .object({ asset, free: numeric, locked: numeric, borrowed: numeric, interest: numeric, netAsset: numeric })
  .transform(
    (row): Holding => ({
      ...plainHolding(row.asset, row.netAsset, row.free, row.locked),
      extra: { owed: sum([row.borrowed, row.interest]) },
    }),
  );

export const crossMarginReply = rowsUnder('userAssets', marginAsset);
export const isolatedMarginReply = rowsUnder(
  'assets',
  z.object({ symbol: z.string(), baseAsset: marginAsset, quoteAsset: marginAsset }),
);

const flexibleRow = z
  .object({ productId: z.string(), asset, totalAmount: numeric, collateralAmount: optionalNumeric })
  .transform((row) => ({
    id: row.productId,
    asset: row.asset,
    amount: row.totalAmount,
    pledged: row.collateralAmount,
  }));
const lockedRow = z
  .object({ positionId: identifier, asset, amount: numeric })
  .transform((row): EarnRow => ({ id: row.positionId, asset: row.asset, amount: row.amount, pledged: null }));
export type EarnRow = z.output<typeof flexibleRow>;

export const flexibleEarnReply = z.object({ rows: rowsOf(flexibleRow), total: numeric });
export const lockedEarnReply = z.object({ rows: rowsOf(lockedRow), total: numeric });

export const futuresWalletReply = rowsUnder(
  'assets',
  z
    .object({
      asset,
      walletBalance: numeric,
      unrealizedProfit: numeric,
      marginBalance: numeric,
      initialMargin: optionalNumeric,
      // With multi-asset margin, `availableBalance` is the whole wallet's, restated in each asset.
      maxWithdrawAmount: optionalNumeric,
    })
    .transform(
      (row): Holding => ({
        ...plainHolding(row.asset, row.walletBalance, row.maxWithdrawAmount, row.initialMargin),
        unrealizedPnl: row.unrealizedProfit,
        equity: row.marginBalance,
      }),
    ),
);

export const optionsWalletReply = rowsUnder(
  'asset',
  z
    .object({
      asset,
      marginBalance: numeric,
      equity: numeric,
      available: optionalNumeric,
      initialMargin: optionalNumeric,
      unrealizedPNL: optionalNumeric,
    })
    .transform(
      (row): Holding => ({
        ...plainHolding(row.asset, row.marginBalance, row.available, row.initialMargin),
        unrealizedPnl: row.unrealizedPNL,
        equity: row.equity,
      }),
    ),
);

/** `totalWalletBalance` is before loans and unrealized profit. */
export const portfolioWalletReply = rowsOf(
  z
    .object({
      asset,
      totalWalletBalance: numeric,
      crossMarginBorrowed: numeric,
      crossMarginInterest: numeric,
      umUnrealizedPNL: numeric,
      cmUnrealizedPNL: numeric,
    })
    .transform((row): Holding => {
      const owed = sum([row.crossMarginBorrowed, row.crossMarginInterest]);
      const total = subtract(row.totalWalletBalance, owed);
      const unrealizedPnl = sum([row.umUnrealizedPNL, row.cmUnrealizedPNL]);
      const equity = sum([total, unrealizedPnl]);
      return { ...plainHolding(row.asset, total, null, null), unrealizedPnl, equity, extra: { owed } };
    }),
);

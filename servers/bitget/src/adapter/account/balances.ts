import { PRODUCT_TYPES } from '@marketglass/candles/sources/bitget/markets';
import { sum } from '@marketglass/core/decimal';
import type { Endpoint } from '@marketglass/exchange/api';
import type { Params } from '@marketglass/exchange/client';
import { gather, type Listing, type Part } from '@marketglass/exchange/listing';
import type { Balance } from '@marketglass/exchange/model/balance';
import { lowerText, nonZeroNumeric, numeric, optionalNumeric, upperText } from '@marketglass/exchange/reply-fields';
import { z } from 'zod';
import { CATEGORY_NAMES } from '../categories.ts';
import { listOf, optionalCode, presentAmount } from '../fields.ts';
import { type AccountMode, accountEndpoint, type Session } from './session.ts';

/** Bitget's own valuation of a whole wallet. */
export interface WalletValue {
  wallet: string;
  usdtValue: number;
}

interface WalletReply {
  holdings?: Omit<Balance, 'wallet'>[];
  values?: WalletValue[];
  warnings?: string[];
}

const MULTI_ASSET =
  "The USDT futures wallet is in multi-asset mode, so its USDT total may count the other coins' value.";

const holdingsOf = (row: z.ZodType<Omit<Balance, 'wallet'>>) =>
  z.array(row).transform((holdings): WalletReply => ({ holdings }));

const cashRow = z
  .object({ coin: upperText, available: numeric, frozen: presentAmount, locked: optionalNumeric })
  .transform(({ coin, available, frozen, locked }) => {
    const held = sum([frozen ?? 0, locked ?? 0]);
    return { asset: coin, total: sum([available, held]), available, locked: held, unrealizedPnl: null };
  });

const futuresRow = z.object({
  marginCoin: upperText,
  accountEquity: numeric,
  available: numeric,
  locked: optionalNumeric,
  unrealizedPL: optionalNumeric,
  maxTransferOut: optionalNumeric,
  assetMode: optionalCode,
  assetList: z.array(z.object({ coin: upperText, balance: numeric, available: optionalNumeric })).nullish(),
});

function futuresWallet(rows: z.output<typeof futuresRow>[]): WalletReply {
  const margins = rows.map((row) => ({
    asset: row.marginCoin,
    total: row.accountEquity,
    available: row.available,
    locked: row.locked,
    unrealizedPnl: row.unrealizedPL,
    extra: { transferable: row.maxTransferOut },
  }));
  const collateral = rows
    .flatMap((row) => (row.assetMode === 'union' && row.assetList) || [])
    .filter(({ coin, balance }) => balance !== 0 && !margins.some(({ asset }) => asset === coin))
    .map(({ coin, balance, available }) => ({
      asset: coin,
      total: balance,
      available,
      locked: null,
      unrealizedPnl: null,
    }));
  return { holdings: [...margins, ...collateral], warnings: collateral.length > 0 ? [MULTI_ASSET] : [] };
}

const poolRow = z
  .object({
    coin: upperText,
    equity: numeric,
    available: presentAmount,
    locked: optionalNumeric,
    debt: nonZeroNumeric,
    usdValue: optionalNumeric,
  })
  .transform(({ coin, equity, available, locked, debt, usdValue }) => {
    return { asset: coin, total: equity, available, locked, unrealizedPnl: null, extra: { debt, usd_value: usdValue } };
  });

const valueRow = z
  .object({ accountType: lowerText, usdtBalance: numeric })
  .transform((row): WalletValue => ({ wallet: row.accountType, usdtValue: row.usdtBalance }));

const spot = accountEndpoint('v2/spot/account/assets', 10, holdingsOf(cashRow));
const futures = accountEndpoint('v2/mix/account/accounts', 10, z.array(futuresRow).transform(futuresWallet));
const funding = accountEndpoint('v2/account/funding-assets', 10, holdingsOf(cashRow));
const walletValues = accountEndpoint(
  'v2/account/all-account-balance',
  1,
  z.array(valueRow).transform((values): WalletReply => ({ values })),
);
const unifiedFunding = accountEndpoint('v3/account/funding-assets', 20, holdingsOf(cashRow));
const unifiedPool = accountEndpoint(
  'v3/account/assets',
  20,
  z
    .object({ usdtEquity: numeric, assets: listOf(poolRow) })
    .transform(
      (data): WalletReply => ({ holdings: data.assets, values: [{ wallet: 'unified', usdtValue: data.usdtEquity }] }),
    ),
);

export const BALANCE_ENDPOINTS = [spot, futures, funding, walletValues, unifiedPool, unifiedFunding];

const isHeld = ({ total, available, locked, extra }: Omit<Balance, 'wallet'>) =>
  Boolean(total || available || locked || extra?.debt);

function partsOf(session: Session, mode: AccountMode): Part<Balance | WalletValue>[] {
  const part = (name: string, wallet: string, endpoint: Endpoint<WalletReply>, params?: Params) => ({
    name,
    async load() {
      const { data, asOf } = await session.read(endpoint, params);
      const { holdings = [], values = [], warnings = [] } = data;
      const balances = holdings.filter(isHeld).map((holding) => ({ wallet, ...holding }));
      return { items: [...balances, ...values], asOf, complete: true, warnings };
    },
  });
  // Spot, margin and futures share one pool in a unified account.
  if (mode === 'unified')
    return [part('Trading balances', 'unified', unifiedPool), part('Funding balances', 'funding', unifiedFunding)];
  return [
    part('Spot balances', 'spot', spot),
    ...PRODUCT_TYPES.map((productType) =>
      part(`${CATEGORY_NAMES[productType]} balances`, productType.toLowerCase().replace('-', '_'), futures, {
        productType,
      }),
    ),
    part('Funding balances', 'funding', funding),
    part('Wallet values', 'all', walletValues),
  ];
}

export async function readBalances(session: Session): Promise<Listing<Balance> & { values: WalletValue[] }> {
  const listing = await session.inMode((mode) => gather(partsOf(session, mode)));
  return {
    ...listing,
    items: listing.items.filter((item) => 'asset' in item),
    values: listing.items.filter((item) => 'usdtValue' in item),
  };
}

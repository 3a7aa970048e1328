import { sum, sumOrNull } from '@marketglass/core/decimal';
import { lowerText, numeric, optionalNumeric, upperText } from '@marketglass/gate/reply-fields';
import { z } from 'zod';
import { CATEGORY_NAMES, COIN_MARGINED, PRODUCT_TYPES } from '../categories.ts';
import { accountEndpoint } from '../endpoint.ts';
import { optionalCode } from '../fields.ts';
import { cashRow, type Holding, holdingsOf, type Wallet, type WalletReply } from './wallets.ts';

/** The row's own `available` is not read: it counts the margin of cross positions and ignores their losses. */
const futuresRow = z.object({
  marginCoin: upperText,
  accountEquity: numeric,
  crossedMaxAvailable: optionalNumeric,
  locked: optionalNumeric,
  crossedMargin: optionalNumeric,
  isolatedMargin: optionalNumeric,
  unrealizedPL: optionalNumeric,
  maxTransferOut: optionalNumeric,
  assetMode: optionalCode,
  assetList: z.array(z.object({ coin: upperText, balance: numeric, available: optionalNumeric })).nullish(),
});

function futuresWallet(rows: z.output<typeof futuresRow>[]): WalletReply {
  // In multi-asset mode other coins back the positions too.
  const pledged = rows.flatMap((row) => (row.assetMode === 'union' && row.assetList) || []);
  const margins = rows.map((row): Holding => {
    // The equity might include the other coins' value, so the margin coin's own entry is used where there is one.
    const own = pledged.find(({ coin }) => coin === row.marginCoin);
    return {
      asset: row.marginCoin,
      total: own ? sum([own.balance, row.unrealizedPL ?? 0]) : row.accountEquity,
      available: own ? own.available : row.crossedMaxAvailable,
      locked: row.locked,
      unrealizedPnl: row.unrealizedPL,
      extra: { margin: sumOrNull([row.crossedMargin, row.isolatedMargin]), transferable: row.maxTransferOut },
    };
  });
  const collateral = pledged
    .filter(({ coin }) => !margins.some(({ asset }) => asset === coin))
    .map(
      ({ coin, balance, available }): Holding => ({
        asset: coin,
        total: balance,
        available,
        locked: null,
        unrealizedPnl: null,
      }),
    );
  return { holdings: [...margins, ...collateral] };
}

/** A coin-margined wallet's `unrealizedPL` is not in its coin, and its unit is unconfirmed. */
const coinMarginedRow = futuresRow.transform((row) => ({ ...row, unrealizedPL: null }));

const botRow = z
  .object({ coin: upperText, equity: optionalNumeric, available: numeric, frozen: optionalNumeric })
  .transform(({ coin, equity, available, frozen }): Holding => {
    return {
      asset: coin,
      total: equity ?? sum([available, frozen ?? 0]),
      available,
      locked: frozen,
      unrealizedPnl: null,
    };
  });

const marginFields = z.object({
  coin: upperText,
  net: numeric,
  available: numeric,
  frozen: optionalNumeric,
  borrow: numeric,
  interest: numeric,
});

/** The total is what is left once the loan is repaid. */
function marginHolding({ coin, net, available, frozen, borrow, interest }: z.output<typeof marginFields>): Holding {
  const debt = sum([borrow, interest]) || null;
  return { asset: coin, total: net, available, locked: frozen, unrealizedPnl: null, extra: { debt } };
}

const isolatedMarginRow = marginFields
  .extend({ symbol: lowerText })
  .transform((row): Holding => ({ ...marginHolding(row), wallet: `isolated_margin_${row.symbol}` }));

const valueRow = z
  .object({ accountType: lowerText, usdtBalance: numeric })
  .transform((row) => ({ wallet: row.accountType, usdtValue: row.usdtBalance }));

const futuresAt = (row: z.ZodType<z.output<typeof futuresRow>>) =>
  accountEndpoint('v2/mix/account/accounts', 10, z.array(row).transform(futuresWallet));

const spot = accountEndpoint('v2/spot/account/assets', 10, holdingsOf(cashRow));
const futures = futuresAt(futuresRow);
const coinMarginedFutures = futuresAt(coinMarginedRow);
const funding = accountEndpoint('v2/account/funding-assets', 10, holdingsOf(cashRow));
const bots = accountEndpoint('v2/account/bot-assets', 10, holdingsOf(botRow));
const crossMargin = accountEndpoint(
  'v2/margin/crossed/account/assets',
  10,
  holdingsOf(marginFields.transform(marginHolding)),
);
const isolatedMargin = accountEndpoint('v2/margin/isolated/account/assets', 10, holdingsOf(isolatedMarginRow));
export const walletValues = accountEndpoint(
  'v2/account/all-account-balance',
  1,
  z.array(valueRow).transform((values): WalletReply => ({ values })),
);

export const CLASSIC_WALLET_ENDPOINTS = [spot, futures, funding, bots, crossMargin, isolatedMargin, walletValues];

export const futuresWalletOf = (productType: string) => productType.toLowerCase().replace('-', '_');

export const CLASSIC_WALLETS: Wallet[] = [
  { name: 'Spot balances', wallet: 'spot', endpoint: spot },
  ...PRODUCT_TYPES.map((productType) => ({
    name: `${CATEGORY_NAMES[productType]} balances`,
    wallet: futuresWalletOf(productType),
    endpoint: productType === COIN_MARGINED ? coinMarginedFutures : futures,
    params: { productType },
  })),
  { name: 'Funding balances', wallet: 'funding', endpoint: funding },
  { name: 'Wallet values', wallet: 'all', endpoint: walletValues },
];

/**
 * The wallets still to read for each kind that Bitget gives a value for. Few accounts use bots or margin, and a key
 * may lack the permission, so those are read only where their value shows that they hold something.
 */
export const FURTHER_WALLETS = new Map<string, Wallet[]>([
  ['spot', []],
  ['futures', []],
  ['funding', []],
  [
    'bots',
    ['spot', 'futures'].map((accountType) => ({
      name: `Balances of ${accountType} bots`,
      wallet: `${accountType}_bots`,
      endpoint: bots,
      params: { accountType },
    })),
  ],
  [
    'margin',
    [
      { name: 'Cross margin balances', wallet: 'cross_margin', endpoint: crossMargin },
      { name: 'Isolated margin balances', wallet: 'isolated_margin', endpoint: isolatedMargin },
    ],
  ],
]);

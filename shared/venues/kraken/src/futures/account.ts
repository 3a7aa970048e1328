import { expectedFailure } from '@marketglass/core/call-scope';
import { divide, multiply, subtract, sum } from '@marketglass/core/decimal';
import { CodedError } from '@marketglass/core/errors';
import { wordFor } from '@marketglass/gate/reply-fields';
import { type Listing, mapListing, withGap } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import type { Market } from '@marketglass/markets/model/market';
import { blankOrder, type Order } from '@marketglass/markets/model/order';
import type { Position } from '@marketglass/markets/model/position';
import { listingOf } from '@marketglass/markets/row-listing';
import { usualCode } from '../fields.ts';
import type { Session } from '../session.ts';
import { keyInfo, orders, positions, tickers, wallets } from './api.ts';
import { withLiquidationPrices } from './liquidation.ts';
import { inCoins, isInverse, readContracts } from './markets.ts';
import type { OrderRow, PositionRow, WalletRow } from './replies.ts';

const CAN_WRITE = new Map([
  ['NO_ACCESS', false],
  ['READ_ONLY', false],
  ['FULL_ACCESS', true],
]);

export async function readPermissions(session: Session) {
  const { general, transfer } = (await session.futures.read(keyInfo)).data.permissions;
  return { canTrade: CAN_WRITE.get(general) ?? null, canWithdraw: CAN_WRITE.get(transfer) ?? null };
}

/** An inverse pair's wallet is `fi_xbtusd` among the balances and `f-xbt:usd` in the log. */
export const walletName = (name: string) => `futures_${name.toLowerCase().replace(/^f-(\w+):/, 'fi_$1')}`;

function balancesOf(row: WalletRow): Balance[] {
  const wallet = walletName(row.id);
  const balance = (code: string, total: number, available: number | null, unrealizedPnl: number | null): Balance => {
    return { wallet, asset: usualCode(code), total, available, locked: null, unrealizedPnl };
  };
  if (row.type === 'multiCollateralMarginAccount') {
    // The profit of this wallet's positions is in dollars, even when it holds none.
    const held = Object.entries(row.currencies).map(([code, coin]) =>
      balance(code, coin.quantity, coin.available, null),
    );
    const dollars = held.find(({ asset }) => asset === 'USD') ?? balance('USD', 0, null, null);
    return [...held.filter((coin) => coin !== dollars), { ...dollars, unrealizedPnl: row.totalUnrealized }];
  }
  // The balances also hold the size of each position, under its contract's symbol.
  const coins = Object.entries(row.balances).filter(([code]) => !code.includes('_'));
  if (row.type === 'cashAccount') return coins.map(([code, total]) => balance(code, total, total, null));
  const isOwnCoin = ([code]: [string, number]) => usualCode(code) === usualCode(row.currency);
  const total = coins.find(isOwnCoin)?.[1] ?? 0;
  return [
    balance(row.currency, total, row.auxiliary.af, subtract(row.auxiliary.pv, total)),
    ...coins.filter((coin) => !isOwnCoin(coin)).map(([code, amount]) => balance(code, amount, null, null)),
  ];
}

/** A total leaves out the unrealized profit, so a wallet's equity is the sum of the two. */
export async function readBalances(session: Session): Promise<Listing<Balance>> {
  const rows = listingOf(await session.futures.read(wallets), 'Kraken', 'futures wallets');
  return {
    ...rows,
    items: rows.items.flatMap(balancesOf).filter(({ total, unrealizedPnl }) => total || unrealizedPnl),
  };
}

function valuationOf(row: PositionRow, market: Market | undefined, markPrice: number | null) {
  if (!market?.contractSize) return { value: null, unrealizedPnl: null };
  const size = multiply(row.size, market.contractSize);
  if (markPrice === null) return { value: isInverse(market) ? size : null, unrealizedPnl: null };
  const gain = multiply(size, row.side === 'long' ? subtract(markPrice, row.price) : subtract(row.price, markPrice));
  if (isInverse(market)) return { value: size, unrealizedPnl: divide(gain, multiply(row.price, markPrice)) };
  return { value: multiply(size, markPrice), unrealizedPnl: gain };
}

/** A position comes with no mark price, value or profit, so they are worked out from the tickers. */
export async function readPositions(session: Session): Promise<Listing<Position>> {
  const [answer, contractOf, prices] = await Promise.all([
    session.futures.read(positions),
    readContracts(session),
    session.publicFutures.read(tickers).catch(expectedFailure),
  ]);
  const marks = new Map(prices instanceof CodedError ? [] : prices.data.rows.map((row) => [row.symbol, row.markPrice]));
  const valued = mapListing(listingOf(answer, 'Kraken', 'futures positions'), (row): Position => {
    const market = contractOf(row.symbol);
    const markPrice = marks.get(row.symbol) ?? null;
    return {
      ...valuationOf(row, market, markPrice),
      symbol: row.symbol,
      market: market?.market ?? null,
      side: row.side,
      quantity: inCoins(row.size, market, markPrice),
      entryPrice: row.price,
      markPrice,
      liquidationPrice: null,
      leverage: row.maxFixedLeverage,
      marginMode: row.maxFixedLeverage === null ? 'cross' : 'isolated',
      currency: market?.settle ?? null,
      extra: { contracts: row.size, unrealized_funding: row.unrealizedFunding },
    };
  });
  const listing = await withLiquidationPrices(session, valued);
  const unvalued = listing.items.filter(({ unrealizedPnl }) => unrealizedPnl === null).map(({ symbol }) => symbol);
  if (unvalued.length === 0) return listing;
  const cause =
    prices instanceof CodedError
      ? `(${prices.code}): ${prices.message}`
      : 'because Kraken gives no mark price or terms.';
  const lacking =
    'mark price, unrealized profit and liquidation price, and either their value or their quantity and stop cover';
  return withGap(listing, `The positions on ${unvalued.join(', ')} lack their ${lacking} ${cause}`);
}

const TRIGGERS = new Map([
  ['stp', 'stop'],
  ['stop', 'stop'],
  ['take_profit', 'take_profit'],
]);
const ORDER_TYPES = { lmt: 'limit', post: 'limit', ioc: 'limit', mkt: 'market', trailing_stop: 'trailing_stop' };

function typeOf({ orderType, limitPrice }: OrderRow): string {
  const trigger = TRIGGERS.get(orderType);
  return trigger ? `${trigger}_${limitPrice === null ? 'market' : 'limit'}` : wordFor(ORDER_TYPES, orderType);
}

export async function readOrders(session: Session): Promise<Listing<Order>> {
  const [answer, contractOf] = await Promise.all([session.futures.read(orders), readContracts(session)]);
  return mapListing(listingOf(answer, 'Kraken', 'futures orders'), (row): Order => {
    const market = contractOf(row.symbol);
    const size = row.unfilledSize === null ? null : sum([row.filledSize, row.unfilledSize]);
    const price = row.limitPrice ?? row.stopPrice;
    return {
      ...blankOrder,
      id: row.order_id,
      clientId: row.cliOrdId,
      symbol: row.symbol,
      market: market?.market ?? null,
      side: row.side,
      type: typeOf(row),
      status: row.filledSize > 0 ? 'partially_filled' : 'open',
      price: row.limitPrice,
      triggerPrice: row.stopPrice,
      quantity: inCoins(size, market, price),
      quoteQuantity: size && market?.contractSize && isInverse(market) ? multiply(size, market.contractSize) : null,
      filled: inCoins(row.filledSize, market, price),
      createdAt: row.receivedTime,
      reduceOnly: row.reduceOnly,
    };
  });
}

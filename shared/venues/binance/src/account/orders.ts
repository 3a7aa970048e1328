import { HOUR, MINUTE } from '@marketglass/core/time';
import type { Endpoint } from '@marketglass/gate/api';
import type { Params } from '@marketglass/gate/client';
import { wordFor } from '@marketglass/gate/reply-fields';
import type { Rows } from '@marketglass/gate/rows';
import { type Listing, mapListing, withGap, withNote } from '@marketglass/markets/listing';
import type { Market } from '@marketglass/markets/model/market';
import { blankOrder, type OpenOrderFilter, type Order } from '@marketglass/markets/model/order';
import { nameSome } from '@marketglass/markets/portfolio/wording';
import { options, portfolio, spot, wallet } from '../endpoints.ts';
import { dependingOn, keepSelected } from '../listings.ts';
import { marketTypeOf, type Product, select } from '../market/markets.ts';
import type { OrderRow } from '../replies/trading.ts';
import type { Session } from '../session.ts';
import { sizeOf, withMarkets } from './contracts.ts';
import { readIncome } from './income.ts';
import {
  type AccountPart,
  forIsolatedPairs,
  futuresRoutesOf,
  gatherParts,
  hasFutures,
  hasMargin,
  hasOptions,
  isOnPortfolioMargin,
  noRows,
  readProducts,
} from './parts.ts';
import { unseenPart } from './wallets.ts';

const TYPES = {
  LIMIT: 'limit',
  LIMIT_MAKER: 'limit',
  MARKET: 'market',
  STOP: 'stop_limit',
  STOP_MARKET: 'stop_market',
  STOP_LOSS: 'stop_market',
  STOP_LOSS_LIMIT: 'stop_limit',
  TAKE_PROFIT: 'take_profit_limit',
  TAKE_PROFIT_LIMIT: 'take_profit_limit',
  TAKE_PROFIT_MARKET: 'take_profit_market',
  TRAILING_STOP_MARKET: 'trailing_stop',
  TWAP: 'twap',
  VP: 'volume_participation',
};

/** `TAKE_PROFIT` is a limit order on futures and a market order on spot. */
const SPOT_TYPES = { ...TYPES, TAKE_PROFIT: 'take_profit_market' };

/** A `PENDING_NEW` order waits for another of its list to fill. */
const STATUSES = {
  NEW: 'open',
  ACCEPTED: 'open',
  WORKING: 'open',
  TRIGGERING: 'open',
  PARTIALLY_FILLED: 'partially_filled',
  PENDING_NEW: 'pending',
};

function toOrder(product: Product, row: OrderRow, listed?: Market): Order {
  const { symbol, side, positionSide, price, stopPrice } = row;
  // Only an order that closes a whole position has no size.
  const closesPosition = row.closePosition ?? (product !== 'spot' && row.origQty === 0);
  const { coins, usd } = sizeOf(product, row.origQty, listed, price ?? stopPrice);
  const filled = row.executedQty ? sizeOf(product, row.executedQty, listed, row.avgPrice).coins : row.executedQty;
  const closesItsSide = positionSide === (side === 'buy' ? 'short' : 'long');
  return {
    ...blankOrder,
    id: row.orderId,
    clientId: row.clientOrderId,
    symbol,
    market: marketTypeOf(product, symbol),
    side,
    type: row.trailingDelta ? 'trailing_stop' : wordFor(product === 'spot' ? SPOT_TYPES : TYPES, row.type),
    status: row.executedQty ? 'partially_filled' : wordFor(STATUSES, row.status),
    price,
    triggerPrice: stopPrice,
    averagePrice: row.avgPrice,
    quantity: closesPosition ? null : coins,
    quoteQuantity: closesPosition ? null : usd,
    filled: row.cumBase ?? filled,
    createdAt: row.time,
    reduceOnly: row.reduceOnly === true || closesPosition || closesItsSide,
    closesPosition,
    positionSide,
  };
}

/** These cannot be listed with a read-only key. But one that is running trades all the time, and so pays fees. */
async function withoutSlicedFutures(session: Session, symbols: string[] | undefined): Promise<Listing<Order>> {
  const end = Math.ceil(session.now() / MINUTE) * MINUTE;
  const income = await readIncome(session, 'USD-M', { start: end - HOUR, end });
  const fees = income.items.filter(({ venueType }) => venueType === 'COMMISSION');
  const traded = [
    ...new Set(fees.flatMap(({ symbol }) => (symbol && (symbols?.includes(symbol) ?? true) ? symbol : []))),
  ];
  const none = dependingOn(noRows<Order>(session), income);
  const rule = 'Binance shows futures TWAP and VP orders only to a key that may trade, so none are listed.';
  if (traded.length === 0) return withNote(none, rule);
  return withGap(none, `${rule} One may be running on ${nameSome(traded)}, where you traded in the last hour.`);
}

function partsOf(
  session: Session,
  product: Product,
  symbols: string[] | undefined,
  { needsOnlyStops }: OpenOrderFilter,
): AccountPart<Order>[] {
  async function read(endpoint: Endpoint<Rows<OrderRow>>, params?: Params): Promise<Listing<Order>> {
    const rows = keepSelected(await session.list(endpoint, `${product} orders`, params), symbols);
    if (product === 'spot' || product === 'USD-M') return mapListing(rows, (row) => toOrder(product, row));
    return withMarkets(session, product, rows, (row, listed) => toOrder(product, row, listed));
  }

  async function readMargin(name: string, ...request: Parameters<typeof read>) {
    return mapListing(await read(...request), (order) => ({ ...order, extra: { wallet: name } }));
  }

  async function readCross() {
    const { marginOrders } = isOnPortfolioMargin(await readProducts(session)) ? portfolio : wallet;
    return readMargin('cross_margin', marginOrders);
  }

  const readIsolated = () =>
    forIsolatedPairs(session, 'isolated margin orders', symbols, (symbol) =>
      readMargin('isolated_margin', wallet.marginOrders, { symbol, isIsolated: 'TRUE' }),
    );

  async function readSlicedFutures() {
    const { canTradeFutures } = (await session.read(wallet.restrictions)).data;
    return canTradeFutures ? read(wallet.slicedFuturesOrders) : withoutSlicedFutures(session, symbols);
  }

  const unlessOnlyStops = (part: AccountPart<Order>) => (needsOnlyStops ? [] : [part]);
  if (product === 'options') return [{ name: 'option orders', isOn: hasOptions, load: () => read(options.orders) }];
  if (product === 'spot') {
    return [
      { name: 'spot orders', load: () => read(spot.orders) },
      ...unlessOnlyStops({ name: 'spot TWAP orders', load: () => read(wallet.slicedSpotOrders) }),
      { name: 'cross margin orders', isOn: hasMargin, load: readCross },
      { name: 'isolated margin orders', isOn: hasMargin, load: readIsolated },
    ];
  }
  const parts = (['orders', 'stops'] as const).map((route) => ({
    name: `${product} ${route === 'stops' ? 'stop orders' : route}`,
    isOn: hasFutures,
    load: async () => read((await futuresRoutesOf(session, product))[route]),
  }));
  const sliced = { name: 'futures TWAP and VP orders', isOn: hasFutures, load: readSlicedFutures };
  return product === 'USD-M' ? [...parts, ...unlessOnlyStops(sliced)] : parts;
}

export async function listOpenOrders(session: Session, filter: OpenOrderFilter): Promise<Listing<Order>> {
  const selection = await select(session, filter);
  const parts = selection.items.flatMap(([product, symbols]) => partsOf(session, product, symbols, filter));
  // The orders of bots and copy trading cannot close the account's own positions.
  const unseen = filter.needsOnlyStops ? [] : [unseenPart<Order>(session, 'orders')];
  return dependingOn(await gatherParts<Order>(session, [...parts, ...unseen]), selection);
}

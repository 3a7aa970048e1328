import { multiply } from '@marketglass/core/decimal';
import type { Endpoint } from '@marketglass/gate/api';
import { wordFor } from '@marketglass/gate/reply-fields';
import type { Rows } from '@marketglass/gate/rows';
import { type Listing, wholeListing, withGap } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import type { Fill } from '@marketglass/markets/model/fill';
import { blankOrder, type Order, type OrderFilter } from '@marketglass/markets/model/order';
import type { Position } from '@marketglass/markets/model/position';
import { listingOf } from '@marketglass/markets/row-listing';
import type { BlinkxClient } from './client.ts';
import { endpoints } from './endpoints.ts';
import { findInstrument } from './instruments.ts';
import { isScripCode, isShareCalled, kindOf, parseSymbol, withoutSeries } from './symbols.ts';

const SIDES = { BUY: 'buy', SELL: 'sell' } as const;
const TYPES = { LIMIT: 'limit', MARKET: 'market', SL: 'stop_limit', 'SL-M': 'stop_market' };
const FINAL_STATUSES = { COMPLETE: 'filled', REJECTED: 'rejected', CANCELLED: 'canceled' };
const OPEN_STATUS = /^(OPEN|MODIFIED)$| PENDING$| REQ RECEIVED$/;

interface AccountRow {
  tradingsymbol: string;
  exchange: string;
  product: string | null;
}

function marketOf({ tradingsymbol, exchange }: AccountRow): string | null {
  if (kindOf(exchange) === 'spot') return 'equity';
  return tradingsymbol.endsWith('FUT') ? 'future' : /\d[CP]E$/.test(tradingsymbol) ? 'option' : null;
}

const marketName = (row: AccountRow) => ({ symbol: row.tradingsymbol, market: marketOf(row) });
const exchangeAndProduct = ({ exchange, product }: AccountRow) => ({
  exchange,
  product: product?.toLowerCase() ?? null,
});

/** An order acts only on the position of its own exchange and product: an intraday stop leaves a delivery position open. */
const positionIdOf = ({ exchange, product }: AccountRow & { product: string }) =>
  `${exchange} ${product.toUpperCase()}`;

function statusOf(status: string, filled: number): string {
  if (!OPEN_STATUS.test(status)) return wordFor(FINAL_STATUSES, status);
  return filled > 0 ? 'partially_filled' : 'open';
}

/** `NSE:INFY`, `infy.ns` and `INFY-EQ` all name the rows of INFY. Only a scrip code needs the instrument list. */
async function symbolMatcher(client: BlinkxClient, symbol: string | undefined): Promise<(row: AccountRow) => boolean> {
  if (symbol === undefined) return () => true;
  const spelling = parseSymbol(symbol);
  const listed = isScripCode(spelling.name) ? await findInstrument(client, symbol) : undefined;
  const name = withoutSeries(listed?.symbol ?? spelling.name);
  const exchange = listed?.exchange ?? spelling.exchange;
  return (row) =>
    (withoutSeries(row.tradingsymbol) === name || isShareCalled(row.tradingsymbol, name)) &&
    row.exchange === (exchange ?? row.exchange);
}

async function listRows<Row extends AccountRow, Item>(
  client: BlinkxClient,
  name: string,
  endpoint: Endpoint<Rows<Row>>,
  { symbol, market }: OrderFilter,
  toItem: (row: Row) => Item,
): Promise<Listing<Item>> {
  const hasSymbol = await symbolMatcher(client, symbol);
  const isWanted = (row: Row) => hasSymbol(row) && (!market || kindOf(row.exchange) === market);
  const listing = listingOf(await client.read(endpoint), 'BlinkX', name);
  return { ...listing, items: listing.items.filter(isWanted).map(toItem) };
}

export const readOrders = (client: BlinkxClient, filter: OrderFilter) =>
  listRows(
    client,
    'orders',
    endpoints.orders,
    filter,
    (row): Order => ({
      ...blankOrder,
      ...marketName(row),
      id: row.order_id,
      clientId: row.tag,
      side: wordFor(SIDES, row.transaction_type.toUpperCase()),
      type: wordFor(TYPES, row.order_type.toUpperCase()),
      status: statusOf(row.status.toUpperCase(), row.filled_quantity),
      price: row.price || null,
      triggerPrice: row.trigger_price,
      averagePrice: row.average_price,
      quantity: row.quantity,
      filled: row.filled_quantity,
      createdAt: row.order_timestamp,
      positionId: positionIdOf(row),
      // A stop waits as TRIGGER PENDING, and is OPEN once it has fired.
      hasTriggered: row.trigger_price !== null && row.status.toUpperCase() === 'OPEN',
      extra: { ...exchangeAndProduct(row), validity: row.validity?.toLowerCase() ?? null, message: row.status_message },
    }),
  );

export const readFills = (client: BlinkxClient, filter: OrderFilter) =>
  listRows(
    client,
    'fills',
    endpoints.trades,
    filter,
    (row): Fill => ({
      ...marketName(row),
      id: row.trade_id,
      orderId: row.order_id,
      time: row.fill_timestamp,
      side: wordFor(SIDES, row.transaction_type.toUpperCase()),
      price: row.average_price,
      quantity: row.quantity,
      fee: null,
      feeCurrency: null,
      realizedPnl: null,
      extra: exchangeAndProduct(row),
    }),
  );

const UNLEVERAGED = { liquidationPrice: null, leverage: null, marginMode: null, currency: 'INR' };

/** A position that was closed today stays in the list, flat, with its profit. */
export const readPositions = (client: BlinkxClient, filter: OrderFilter) =>
  listRows(
    client,
    'positions',
    endpoints.positions,
    filter,
    (row): Position => ({
      ...marketName(row),
      ...UNLEVERAGED,
      id: positionIdOf(row),
      side: row.quantity === 0 ? 'flat' : row.quantity > 0 ? 'long' : 'short',
      quantity: Math.abs(row.quantity),
      entryPrice: row.average_price,
      markPrice: row.last_price,
      value: row.last_price && row.multiplier && multiply(Math.abs(row.quantity), row.last_price, row.multiplier),
      unrealizedPnl: row.unrealised,
      extra: { realized_pnl: row.realised, pnl: row.pnl, ...exchangeAndProduct(row) },
    }),
  );

/** Rounds away the floating-point noise that BlinkX leaves in the figures that it computes. */
const roundNoise = (figure: number | null) => figure && Number(figure.toFixed(4));

export const readHoldings = (client: BlinkxClient, filter: OrderFilter) =>
  listRows(client, 'holdings', endpoints.holdings, filter, (row) => ({
    symbol: row.tradingsymbol,
    ...exchangeAndProduct(row),
    isin: row.isin,
    quantity: row.quantity,
    unsettled_quantity: row.t1_quantity,
    pledged_quantity: row.collateral_quantity,
    average_price: row.average_price,
    last_price: row.last_price,
    pnl: roundNoise(row.pnl),
    day_change_pct: roundNoise(row.day_change_percentage),
    mtf_quantity: row.mtf?.quantity,
    mtf_average_price: row.mtf?.average_price,
  }));

export async function readMargins(client: BlinkxClient): Promise<Listing<Balance>> {
  const { data, asOf } = await client.read(endpoints.margins);
  const balances = Object.entries(data).flatMap(([wallet, segment]): Balance[] => {
    if (!segment) return [];
    const { net, available, utilised, enabled = null } = segment;
    const extra = {
      cash: available.cash,
      collateral: available.collateral,
      realized_pnl: utilised.m2m_realised,
      enabled,
    };
    const figures = { total: net, available: available.live_balance, locked: utilised.debits };
    return [{ wallet, asset: 'INR', ...figures, unrealizedPnl: utilised.m2m_unrealised, extra }];
  });
  const listing = wholeListing(balances, asOf);
  return data.commodity ? listing : withGap(listing, 'BlinkX sent no commodity segment.');
}

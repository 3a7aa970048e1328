import { multiply } from '@marketglass/core/decimal';
import type { Endpoint } from '@marketglass/gate/api';
import { wordFor } from '@marketglass/gate/reply-fields';
import { type Listing, wholeListing } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import type { Fill } from '@marketglass/markets/model/fill';
import { blankOrder, type Order } from '@marketglass/markets/model/order';
import type { Position } from '@marketglass/markets/model/position';
import type { BlinkX } from './blinkx.ts';
import { endpoints } from './endpoints.ts';
import { findInstrument, isScripCode, isShareCalled, readSpelling, withoutSeries } from './instruments.ts';

const SIDES = { BUY: 'buy', SELL: 'sell' } as const;
const TYPES = { LIMIT: 'limit', MARKET: 'market', SL: 'stop_limit', 'SL-M': 'stop_market' };
const ENDINGS = { COMPLETE: 'filled', REJECTED: 'rejected', CANCELLED: 'canceled' };
const WAITING = /^(OPEN|MODIFIED)$| PENDING$| REQ RECEIVED$/;

interface Traded {
  tradingsymbol: string;
  exchange: string;
  product: string | null;
}

function marketOf({ tradingsymbol, exchange }: Traded): string | null {
  if (exchange === 'NSE' || exchange === 'BSE') return 'equity';
  return tradingsymbol.endsWith('FUT') ? 'future' : /\d[CP]E$/.test(tradingsymbol) ? 'option' : null;
}

const named = (row: Traded) => ({ symbol: row.tradingsymbol, market: marketOf(row) });
const placed = ({ exchange, product }: Traded) => ({ exchange, product: product?.toLowerCase() ?? null });

function statusOf(status: string, filled: number): string {
  if (!WAITING.test(status)) return wordFor(ENDINGS, status);
  return filled > 0 ? 'partially_filled' : 'open';
}

/** `NSE:INFY`, `infy.ns` and `INFY-EQ` all name the rows of INFY. Only a scrip code needs the instrument list. */
async function filterBy(venue: BlinkX, symbol: string | undefined): Promise<(row: Traded) => boolean> {
  if (symbol === undefined) return () => true;
  const spelling = readSpelling(symbol);
  const listed = isScripCode(spelling.name) ? await findInstrument(venue, symbol) : undefined;
  const name = withoutSeries(listed?.symbol ?? spelling.name);
  const exchange = listed?.exchange ?? spelling.exchange;
  return (row) =>
    (withoutSeries(row.tradingsymbol) === name || isShareCalled(row.tradingsymbol, name)) &&
    row.exchange === (exchange ?? row.exchange);
}

async function listRows<Row extends Traded, Item>(
  venue: BlinkX,
  endpoint: Endpoint<Row[] | { net: Row[] }>,
  symbol: string | undefined,
  toItem: (row: Row) => Item,
): Promise<Listing<Item>> {
  const isWanted = await filterBy(venue, symbol);
  const { data, asOf } = await venue.read(endpoint);
  return wholeListing((Array.isArray(data) ? data : data.net).filter(isWanted).map(toItem), asOf);
}

export const readOrders = (venue: BlinkX, symbol?: string) =>
  listRows(
    venue,
    endpoints.orders,
    symbol,
    (row): Order => ({
      ...blankOrder,
      ...named(row),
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
      extra: { ...placed(row), validity: row.validity?.toLowerCase() ?? null, message: row.status_message },
    }),
  );

export const readTrades = (venue: BlinkX, symbol?: string) =>
  listRows(
    venue,
    endpoints.trades,
    symbol,
    (row): Fill => ({
      ...named(row),
      id: row.trade_id,
      orderId: row.order_id,
      time: row.fill_timestamp,
      side: wordFor(SIDES, row.transaction_type.toUpperCase()),
      price: row.average_price,
      quantity: row.quantity,
      fee: null,
      feeCurrency: null,
      realizedPnl: null,
      extra: placed(row),
    }),
  );

const UNLEVERAGED = { liquidationPrice: null, leverage: null, marginMode: null, currency: 'INR' };

/** A position that was closed today stays in the list, flat, with its profit. */
export const readPositions = (venue: BlinkX, symbol?: string) =>
  listRows(
    venue,
    endpoints.positions,
    symbol,
    (row): Position => ({
      ...named(row),
      ...UNLEVERAGED,
      side: row.quantity === 0 ? 'flat' : row.quantity > 0 ? 'long' : 'short',
      quantity: Math.abs(row.quantity),
      entryPrice: row.average_price,
      markPrice: row.last_price,
      value: row.last_price && row.multiplier && multiply(Math.abs(row.quantity), row.last_price, row.multiplier),
      unrealizedPnl: row.unrealised,
      extra: { realized_pnl: row.realised, pnl: row.pnl, ...placed(row) },
    }),
  );

/** The venue's own arithmetic leaves binary noise in these. */
const tidy = (figure: number | null) => figure && Number(figure.toFixed(4));

export const readHoldings = (venue: BlinkX, symbol?: string) =>
  listRows(venue, endpoints.holdings, symbol, (row) => ({
    symbol: row.tradingsymbol,
    ...placed(row),
    isin: row.isin,
    quantity: row.quantity,
    unsettled_quantity: row.t1_quantity,
    pledged_quantity: row.collateral_quantity,
    average_price: row.average_price,
    last_price: row.last_price,
    pnl: tidy(row.pnl),
    day_change_pct: tidy(row.day_change_percentage),
    mtf_quantity: row.mtf?.quantity,
    mtf_average_price: row.mtf?.average_price,
  }));

export async function readMargins(venue: BlinkX): Promise<Listing<Balance>> {
  const { data, asOf } = await venue.read(endpoints.margins);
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
  const warnings = data.commodity ? [] : ['BlinkX sent no commodity segment.'];
  return { ...wholeListing(balances, asOf), warnings };
}

import { groupBy } from '@marketglass/core/collections';
import { isoTime } from '@marketglass/core/time';
import type { Row } from '@marketglass/toolkit/table';
import { COMPLETE, type Completeness, incomplete } from '@marketglass/venue-quantconnect';
import type { Books } from './books.ts';
import { feeIn, hasUndatedExit, netOf, type Trade, type TradeEnd } from './trade.ts';

/** USD is left out, as in the order table, unless other currencies stand beside it. */
export const currencyCell = (currency: string | null, { currencies }: Books) =>
  currency === 'USD' && currencies.every((other) => other === 'USD') ? null : currency;

const fillTimeCell = ({ time, timing }: TradeEnd) => (timing === 'unknown' ? null : isoTime(time));
const orderTimeCell = ({ time, timing }: TradeEnd) => (timing === 'unknown' ? isoTime(time) : null);
const idCell = ({ orderId }: TradeEnd) => (orderId === null ? null : String(orderId));

export function tradeRow(trade: Trade, books: Books): Row {
  const { entry, exit, currency, pnl, fee, amounts, spread } = trade;
  const isConverted = amounts.gross !== pnl || amounts.currency !== (currency ?? amounts.currency);
  return {
    symbol: spread?.tickers.join(' / ') ?? trade.security.ticker,
    direction: trade.isLong ? 'long' : 'short',
    quantity: trade.quantity,
    entry_time: fillTimeCell(entry),
    entry_ordered_at: orderTimeCell(entry),
    entry_price: entry.price,
    exit_time: fillTimeCell(exit),
    exit_ordered_at: orderTimeCell(exit),
    exit_price: exit.price,
    pnl,
    currency: currencyCell(currency, books),
    fees: fee?.amount ?? null,
    fee_currency: fee?.currency === currency ? null : fee?.currency,
    net_pnl: netOf({ gross: pnl, fees: feeIn(currency ?? amounts.currency, fee) }),
    account_pnl: isConverted ? amounts.gross : null,
    account_net_pnl: isConverted ? netOf(amounts) : null,
    mae: trade.mae,
    mfe: trade.mfe,
    legs: spread?.tickers.length,
    partial: spread?.isPartial || null,
    entry_order_id: idCell(entry),
    exit_order_id: idCell(exit),
  };
}

/** Warns when the source lacks fill times. Every answer that places trades in time needs this. */
export function fillTimeWarnings(trades: Trade[]): Completeness {
  if (trades.every(({ entry, exit }) => entry.timing === 'fill' && exit.timing === 'fill')) return COMPLETE;
  const outcome = hasUndatedExit(trades)
    ? 'Orders that can wait closed some trades, so their exit times and months are unknown and left out.'
    : 'Market orders are dated by their creation, so a trade may belong to a later day or month.';
  return incomplete(`The source says when orders were created, not when they filled. ${outcome}`);
}

/** Bare numbers sort many times quicker than items, so they first tell which items are among the largest. */
function largest<Item>(items: Item[], sizeOf: (item: Item) => number, count: number): Item[] {
  const least = count < items.length ? new Float64Array(items.map(sizeOf)).sort().at(-count) : undefined;
  const candidates = least === undefined ? items : items.filter((item) => sizeOf(item) >= least);
  return candidates.sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, count);
}

/**
 * Sizes in two currencies cannot be compared, so each currency is ranked apart, largest first, and gives `count` items.
 * The first of each currency come before the second of any, so that a table which is cut still shows every currency.
 */
export function rankByCurrency<Item>(
  items: readonly Item[],
  currencyOf: (item: Item) => unknown,
  sizeOf: (item: Item) => number,
  count = Infinity,
): Item[] {
  return [...groupBy(items, currencyOf).values()]
    .flatMap((own) => largest(own, sizeOf, count).map((item, rank) => ({ item, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** What each order of trades puts first when it is largest. */
const SIZES = {
  best: ({ amounts }) => amounts.gross,
  worst: ({ amounts }) => amounts.gross && -amounts.gross,
  mae: ({ mae }) => mae && -mae,
  mfe: ({ mfe }) => mfe,
  longest: ({ entry, exit }) => ([entry.timing, exit.timing].includes('unknown') ? null : exit.time - entry.time),
} satisfies Record<string, (trade: Trade) => number | null>;

export type TradeSort = keyof typeof SIZES;
export const TRADE_SORTS = Object.keys(SIZES) as [TradeSort, ...TradeSort[]];

/** `unranked` are the trades that lack what they are sorted by. */
export function sortTrades(trades: Trade[], sort: TradeSort, count = Infinity) {
  const sizeOf = SIZES[sort];
  const isByProfit = sort === 'best' || sort === 'worst';
  const ranked = rankByCurrency(
    trades.filter((trade) => sizeOf(trade) !== null),
    ({ amounts }) => isByProfit && amounts.currency,
    (trade) => sizeOf(trade) ?? 0,
    count,
  );
  return { ranked, unranked: trades.filter((trade) => sizeOf(trade) === null) };
}

/** Winners from the best down, or losers from the worst up. */
export function extremeTrades(trades: Trade[], sort: 'best' | 'worst', count: number): Trade[] {
  return sortTrades(
    trades.filter((trade) => (SIZES[sort](trade) ?? 0) > 0),
    sort,
    count,
  ).ranked;
}

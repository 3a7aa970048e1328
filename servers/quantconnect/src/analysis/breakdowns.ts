import { groupBy } from '@marketglass/core/collections';
import { divide, multiply, sum, sumOrNull } from '@marketglass/core/decimal';
import { isoTime } from '@marketglass/core/time';
import type { Row } from '@marketglass/toolkit/table';
import { COMPLETE, type Completeness, incomplete } from '@marketglass/venue-quantconnect';
import {
  closingPriceOf,
  type Fill,
  hasFillTime,
  isUndated,
  type LeanOrder,
} from '@marketglass/venue-quantconnect/lean';
import type { Books } from './books.ts';
import { type ClosedTrade, countWins } from './trades.ts';

/** USD is left out, as in the order table, unless other currencies stand beside them. */
export const currencyCell = ({ currency }: Fill, { currencies }: Books) =>
  currency === 'USD' && currencies.length === 1 ? null : currency;

const fillTimeCell = (fill: Fill) => (isUndated(fill) ? null : isoTime(fill.time));
const orderTimeCell = (fill: Fill) => (isUndated(fill) ? isoTime(fill.time) : null);

const idCell = ({ id }: LeanOrder) => (id === null ? null : String(id));

export function tradeRow({ entry, exit, quantity, pnl, fee }: ClosedTrade, books: Books): Row {
  return {
    symbol: exit.security.ticker,
    direction: entry.quantity > 0 ? 'long' : 'short',
    quantity,
    entry_time: fillTimeCell(entry),
    entry_ordered_at: orderTimeCell(entry),
    entry_price: entry.price,
    exit_time: fillTimeCell(exit),
    exit_ordered_at: orderTimeCell(exit),
    exit_price: closingPriceOf(exit),
    pnl,
    currency: currencyCell(exit, books),
    fees: fee?.amount ?? null,
    fee_currency: fee?.currency === exit.currency ? null : fee?.currency,
    entry_order_id: idCell(entry.order),
    exit_order_id: idCell(exit.order),
  };
}

function profitOf(trades: [ClosedTrade, ...ClosedTrade[]], books: Books) {
  return {
    trades: trades.length,
    wins: countWins(trades),
    gross_pnl: sumOrNull(trades.map(({ pnl }) => pnl)),
    currency: currencyCell(trades[0].exit, books),
  };
}

/**
 * Sizes in two currencies cannot be compared, so each currency is ranked apart, largest first, and gives `count` items.
 * The first of each currency come before the second of any, so that a table which is cut still shows every currency.
 */
function rankByCurrency<Item>(
  items: Item[],
  currencyOf: (item: Item) => unknown,
  sizeOf: (item: Item) => number,
  count = Infinity,
): Item[] {
  return [...groupBy(items, currencyOf).values()]
    .flatMap((own) =>
      own
        .sort((a, b) => sizeOf(b) - sizeOf(a))
        .slice(0, count)
        .map((item, rank) => ({ item, rank })),
    )
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** The profit of each symbol, with the largest gain or loss first. */
export function profitBySymbol(books: Books): Row[] {
  const groups = groupBy(books.trades, ({ exit }) => `${exit.security.id} ${exit.currency}`);
  const rows = [...groups.values()].map((own) => ({
    symbol: (own.at(-1) ?? own[0]).exit.security.ticker,
    ...profitOf(own, books),
  }));
  return rankByCurrency(
    rows,
    ({ currency }) => currency,
    ({ gross_pnl }) => Math.abs(gross_pnl ?? Number.MAX_VALUE),
  );
}

export const hasUndatedExit = (trades: ClosedTrade[]) => trades.some(({ exit }) => isUndated(exit));

/** Warns when the source lacks fill times. Every answer that places trades in time needs this. */
export function fillTimeWarnings(trades: ClosedTrade[]): Completeness {
  if (trades.every(({ entry, exit }) => hasFillTime(entry) && hasFillTime(exit))) return COMPLETE;
  const outcome = hasUndatedExit(trades)
    ? 'Orders that can wait closed some trades, so their exit times and months are unknown and left out.'
    : 'Market orders are dated by their creation, so a trade may belong to a later day or month.';
  return incomplete(`The source says when orders were created, not when they filled. ${outcome}`);
}

/** The profit by the UTC month of each exit. There are no rows if an exit is undated, since it could be in any month. */
export function profitByMonth(books: Books) {
  if (hasUndatedExit(books.trades)) return [];
  const monthOf = ({ exit }: ClosedTrade) => {
    const date = new Date(exit.time);
    return `${date.getUTCFullYear() * 12 + date.getUTCMonth()} ${exit.currency}`;
  };
  return [...groupBy(books.trades, monthOf).values()].map((own) => ({
    month: isoTime(own[0].exit.time).slice(0, 7),
    ...profitOf(own, books),
  }));
}

export function openPositions(books: Books): Row[] {
  return books.openLots.flatMap((lots) => {
    const [oldest] = lots;
    if (!oldest) return [];
    const quantity = sum(lots.map((lot) => lot.quantity));
    return {
      symbol: oldest.fill.security.ticker,
      direction: oldest.fill.quantity > 0 ? 'long' : 'short',
      quantity,
      average_price: divide(sum(lots.map((lot) => multiply(lot.quantity, lot.fill.price))), quantity),
      currency: currencyCell(oldest.fill, books),
      opened_at: fillTimeCell(oldest.fill),
      ordered_at: orderTimeCell(oldest.fill),
    };
  });
}

/** Winners from the best down, and losers from the worst up. */
export function extremeTrades(books: Books, count: number) {
  const extremes = (sign: number) => {
    const gainOf = ({ pnl }: ClosedTrade) => sign * (pnl ?? 0);
    const trades = books.trades.filter((trade) => gainOf(trade) > 0);
    return rankByCurrency(trades, ({ exit }) => exit.currency, gainOf, count).map((trade) => tradeRow(trade, books));
  };
  return { best: extremes(1), worst: extremes(-1) };
}

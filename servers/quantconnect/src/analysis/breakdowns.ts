import { groupBy } from '@marketglass/core/collections';
import { divide, multiply, subtract, sum, sumOrNull } from '@marketglass/core/decimal';
import { isoTime } from '@marketglass/core/time';
import { clip, type Row } from '@marketglass/toolkit/table';
import { type Caveats, noting, WHOLE } from '../lean/backtest.ts';
import { type Fill, isExercise, messageOn } from '../lean/fills.ts';
import type { LeanOrder } from '../lean/order.ts';
import type { Books } from './books.ts';
import type { ClosedTrade } from './trades.ts';

/** Dollars go without saying, as in the order table. */
const currencyCell = ({ currency }: Fill) => (currency === 'USD' ? null : currency);

const idCell = ({ id }: LeanOrder) => (id === null ? null : String(id));

export function tradeRow({ entry, exit, quantity, pnl, fee }: ClosedTrade): Row {
  return {
    symbol: exit.security.ticker,
    direction: entry.quantity > 0 ? 'long' : 'short',
    quantity,
    entry_time: isoTime(entry.time),
    entry_price: entry.price,
    exit_time: isoTime(exit.time),
    exit_price: exit.price,
    pnl,
    currency: currencyCell(exit),
    fees: fee?.amount ?? null,
    fee_currency: fee?.currency === exit.currency ? null : fee?.currency,
    entry_order_id: idCell(entry.order),
    exit_order_id: idCell(exit.order),
  };
}

function profitOf(trades: [ClosedTrade, ...ClosedTrade[]]) {
  return {
    trades: trades.length,
    wins: trades.filter(({ isWin }) => isWin).length,
    gross_pnl: sumOrNull(trades.map(({ pnl }) => pnl)),
    currency: currencyCell(trades[0].exit),
  };
}

/** Largest gain or loss first. */
export function profitBySymbol({ trades }: Books): Row[] {
  return [...groupBy(trades, ({ exit }) => exit.security.id).values()]
    .map((own) => ({ symbol: (own.at(-1) ?? own[0]).exit.security.ticker, ...profitOf(own) }))
    .sort((a, b) => Math.abs(b.gross_pnl ?? Number.MAX_VALUE) - Math.abs(a.gross_pnl ?? Number.MAX_VALUE));
}

/** By the UTC month in which each trade closed. */
export function profitByMonth({ trades }: Books) {
  const monthOf = ({ exit }: ClosedTrade) => {
    const date = new Date(exit.time);
    return `${date.getUTCFullYear() * 12 + date.getUTCMonth()} ${exit.currency}`;
  };
  return [...groupBy(trades, monthOf).values()].map((own) => ({
    month: isoTime(own[0].exit.time).slice(0, 7),
    ...profitOf(own),
  }));
}

export function openPositions({ openLots }: Books): Row[] {
  return openLots.flatMap((lots) => {
    const [oldest] = lots;
    if (!oldest) return [];
    const quantity = sum(lots.map((lot) => lot.quantity));
    return {
      symbol: oldest.fill.security.ticker,
      direction: oldest.fill.quantity > 0 ? 'long' : 'short',
      quantity,
      average_price: divide(sum(lots.map((lot) => multiply(lot.quantity, lot.fill.price))), quantity),
      currency: currencyCell(oldest.fill),
      opened_at: isoTime(oldest.fill.time),
    };
  });
}

/** LEAN's message without the ids, amounts and symbol that make each one differ. */
function reasonOf(order: LeanOrder): string {
  const message = messageOn(order) ?? order.tag;
  if (!message) return 'Not recorded in this source';
  const general = clip(message, 1000)
    .replaceAll(order.security.ticker.length > 1 ? order.security.ticker : '\0', '<symbol>')
    .replace(/^Order Error: ids?: \[?[\d, ]+\]?,? ?/i, '')
    .replace(/ \(Value:.*/is, '')
    .replace(/-?\d+([.,:/-]\d+)*/g, '#');
  return clip(general, 150);
}

export function rejections(orders: LeanOrder[]): Row[] {
  const rejected = orders.filter(({ status }) => status === 'rejected');
  return [...groupBy(rejected, reasonOf)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([reason, own]) => ({ reason, orders: own.length, first_order_id: idCell(own[0]) }));
}

export function unquotedNote({ fills }: Books): Caveats {
  const traded = fills.filter(({ order }) => !isExercise(order));
  const unquoted = traded.filter(({ order }) => !order.quote).length;
  return unquoted > 0 && unquoted < traded.length
    ? noting(`slippage leaves out ${unquoted} fills that have no quote.`)
    : WHOLE;
}

/** Positive is worse than the quote. By order type, since only a market order could have had that quote. */
export function slippage({ fills, multiplierOf }: Books): Row[] {
  const quoted = fills.filter(({ order }) => order.quote && !isExercise(order));
  return [...groupBy(quoted, ({ order, currency }) => `${order.type} ${currency}`).values()].map((own) => {
    let basisPoints = 0;
    const costs = own.map(({ order, security, price, quantity }) => {
      const quote = order.quote ?? price;
      const multiplier = multiplierOf(security);
      basisPoints += (Math.sign(quantity) * (price - quote) * 1e4) / Math.abs(quote);
      return multiplier && multiply(subtract(price, quote), quantity, multiplier);
    });
    return {
      type: own[0].order.type,
      fills: own.length,
      mean_bps: Number((basisPoints / own.length).toFixed(2)),
      cost: sumOrNull(costs),
      currency: currencyCell(own[0]),
    };
  });
}

/** Winners from the best down, and losers from the worst up. */
export function extremeTrades({ trades }: Books, count: number) {
  const ranked = trades.filter(({ pnl }) => pnl).sort((a, b) => (b.pnl ?? 0) - (a.pnl ?? 0));
  return {
    best: ranked.slice(0, count).filter(({ isWin }) => isWin),
    worst: ranked
      .slice(-count)
      .filter(({ isWin }) => !isWin)
      .reverse(),
  };
}

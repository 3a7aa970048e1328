// What happened to the account, in its own currency. Only LEAN's figures can tell, since orders hold no rates or prices.
import { groupBy } from '@marketglass/core/collections';
import { multiply, subtract, sum, sumOrNull, toCents } from '@marketglass/core/decimal';
import { returnBetween } from '@marketglass/performance/figures';
import {
  type Backtest,
  isDelivery,
  type Point,
  type ReportedTrade,
  type Summary,
  settlementOf,
  statisticValue,
} from '@marketglass/venue-quantconnect/lean';
import type { Books } from './books.ts';
import { percentChange } from './equity.ts';
import { DELIVERY_ERROR } from './lean-trades.ts';
import type { RebuiltTrade } from './matching.ts';
import { isInverse } from './multipliers.ts';
import type { Selection } from './selection.ts';
import { feeIn, type Trade } from './trade.ts';

/** LEAN's closed trades take an index option's exercise at 0, and leave out this cash. */
export function cashSettled({ entry, exit, quantity }: RebuiltTrade, { multiplierOf }: Books): number | null {
  const settlement = settlementOf(exit);
  if (!settlement) return settlement;
  const multiplier = multiplierOf(exit.security);
  return multiplier && multiply(settlement, Math.sign(entry.quantity) * quantity, multiplier);
}

/** What to add to LEAN's profit for the trades that one security's exercise closed. Null where that cannot be told. */
function correctionFor(trades: [RebuiltTrade, ...RebuiltTrade[]], reported: ReportedTrade[], books: Books) {
  const ours = sumOrNull(trades.map(({ pnl }) => pnl));
  const settled = sumOrNull(trades.map((trade) => cashSettled(trade, books)));
  const currency = trades[0].exit.currency ?? books.accountCurrency;
  if (ours === null || settled === null || currency !== books.accountCurrency) return null;
  const lean = sum(reported.map(({ pnl }) => pnl));
  // Each trade is rounded to cents, and the hundredfold error multiplies that rounding too.
  const isLean = (amount: number, scale = 1) => Math.abs(amount * scale - lean) <= 0.01 * trades.length * scale;
  if (isLean(ours)) return 0;
  const isKnownError = settled === 0 ? isLean(ours, DELIVERY_ERROR) : isLean(ours - settled);
  return isKnownError ? subtract(ours, lean) : null;
}

/** The profit of LEAN's closed trades before fees, with its errors on exercises put right. */
function accountGrossPnl({ trades: reported, tradeTotals }: Summary, books: Books): number | null {
  const total = tradeTotals.pnl ?? (reported.length > 0 ? sum(reported.map(({ pnl }) => pnl)) : null);
  // LEAN's closed trades treat a coin-margined contract as a linear one.
  if (books.rebuilt.some(({ exit }) => isInverse(exit.security))) return null;
  const exercised = new Set(
    books.rebuilt
      .filter(({ exit }) => isDelivery(exit) || settlementOf(exit) !== 0)
      .map(({ exit }) => `${exit.security.id} ${exit.time}`),
  );
  if (exercised.size === 0) return total;
  const oursAt = groupBy(books.rebuilt, ({ exit }) => `${exit.security.id} ${exit.time}`);
  const reportedAt = groupBy(reported, ({ securityId, exitTime }) => `${securityId} ${exitTime}`);
  const corrections = [...exercised].map((key) => {
    const ours = oursAt.get(key);
    const theirs = reportedAt.get(key);
    return ours && theirs ? correctionFor(ours, theirs, books) : null;
  });
  return sumOrNull([total, ...corrections]);
}

/** Null unless every trade's profit is known in the account's currency. */
const grossInAccount = (trades: Trade[], { accountCurrency }: Books) =>
  sumOrNull(trades.map(({ amounts }) => (amounts.currency === (accountCurrency ?? '$') ? amounts.gross : null)));

export const statedStartEquity = ({ statistics }: Summary) => statisticValue(statistics['Start Equity']);

function equityChange(summary: Summary, firstEquity: number | undefined): number | null {
  const { statistics, runtimeStatistics } = summary;
  const end = statisticValue(statistics['End Equity']) ?? statisticValue(runtimeStatistics.Equity);
  if (end === null) return null;
  const start = statedStartEquity(summary);
  if (start !== null) return subtract(end, start);
  // A curve can have lost its first points, so its start counts only if it gives LEAN's own percentage.
  const percent = statisticValue(statistics['Net Profit']);
  if (!firstEquity || percent === null || Math.abs(100 * returnBetween(firstEquity, end) - percent) > 0.002)
    return null;
  return toCents(subtract(end, firstEquity));
}

/**
 * `equity_change` is `account_gross_pnl - account_fees + open_pnl + other_pnl`.
 * `firstEquity` is the first point of the equity curve, for old results that do not state where equity started.
 */
export function accountFigures({ summary }: Backtest, books: Books, firstEquity: number | undefined) {
  const change = summary && equityChange(summary, firstEquity);
  const closed = summary && accountGrossPnl(summary, books);
  const fees = statisticValue(summary?.statistics['Total Fees']);
  const open = statisticValue(summary?.runtimeStatistics.Unrealized);
  const explained = sumOrNull([closed, fees && -fees, open]);
  return {
    equity_change: change,
    return_pct: statisticValue(summary?.statistics['Net Profit']),
    account_gross_pnl: closed,
    account_fees: fees,
    open_pnl: open,
    other_pnl: change === null || explained === null ? null : subtract(change, explained),
  };
}

/**
 * The same figures for a part of a run, or for a live run, whose statistics may be empty.
 * `curve` is the equity during it. That is empty for one symbol, since no
 * source tells a symbol's share of it.
 */
export function partFigures(
  { summary }: Backtest,
  books: Books,
  { trades, fills, isWhole }: Selection,
  curve: Point[],
): ReturnType<typeof accountFigures> {
  const first = curve[0];
  const last = curve.at(-1);
  return {
    equity_change: first && last ? toCents(subtract(last[1], first[1])) : null,
    return_pct: first && last ? percentChange(first[1], last[1]) : null,
    account_gross_pnl: summary && grossInAccount(trades, books),
    account_fees: summary && sumOrNull(fills.map(({ fee }) => feeIn(books.accountCurrency, fee))),
    open_pnl: isWhole ? statisticValue(summary?.runtimeStatistics.Unrealized) : null,
    other_pnl: null,
  };
}

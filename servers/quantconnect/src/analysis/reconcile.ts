// Sets our figures beside those that LEAN reported.
import { groupBy } from '@marketglass/core/collections';
import { sumOrNull } from '@marketglass/core/decimal';
import type { Row } from '@marketglass/toolkit/table';
import { COMPLETE, type Completeness, mergeWarnings, notice } from '@marketglass/venue-quantconnect';
import {
  addFees,
  type Backtest,
  hasOrders,
  isExercise,
  type ReportedTrade,
  type Summary,
  statisticValue,
} from '@marketglass/venue-quantconnect/lean';
import { cashSettled } from './account.ts';
import type { Books } from './books.ts';
import { DELIVERY_ERROR, tradeFromFills } from './lean-trades.ts';
import { countWins, type RebuiltTrade } from './matching.ts';
import type { Totals } from './totals.ts';
import { tradeRow } from './trade-rows.ts';

/** LEAN rounds its statistics to cents. */
const agrees = (ours: number, lean: number) => Math.abs(ours - lean) <= 0.00501 + Math.abs(lean) * 1e-12;

interface Difference {
  trade: RebuiltTrade;
  lean: ReportedTrade;
}

function figureRows(backtest: Backtest, summary: Summary, books: Books, totals: Totals) {
  const { statistics, runtimeStatistics, tradeTotals } = summary;
  const isComparable = (currency: string | null | undefined) =>
    (currency ?? books.accountCurrency) === books.accountCurrency;
  const figure = (name: string, ours: number | null | undefined, lean: number | null, currency?: string | null) => ({
    figure: name,
    ours: ours ?? null,
    lean,
    matches: typeof ours === 'number' && lean !== null && isComparable(currency) ? agrees(ours, lean) : null,
  });
  const grossPnl = totals.byCurrency.length > 1 ? null : sumOrNull(books.rebuilt.map(({ pnl }) => pnl));
  const tradeFee = totals.feesByCurrency && addFees(books.rebuilt.map(({ fee }) => fee));
  const filled = backtest.orders.filter(({ status }) => status === 'filled').length;
  return [
    figure('total_orders', backtest.orders.length, summary.orderCount),
    // Until March 2024, LEAN counted only the filled orders.
    figure('filled_orders', filled, statisticValue(statistics['Total Trades'])),
    figure('total_fees', totals.fee?.amount, statisticValue(statistics['Total Fees']), totals.fee?.currency),
    figure('volume', totals.volume, statisticValue(runtimeStatistics.Volume), totals.currency),
    figure('closed_trades', books.rebuilt.length, tradeTotals.count),
    figure('winning_trades', countWins(books.rebuilt), tradeTotals.wins),
    figure('gross_pnl', grossPnl, tradeTotals.pnl, totals.currency),
    figure('closed_trade_fees', tradeFee?.amount, tradeTotals.fees, tradeFee?.currency),
  ].filter(({ figure, lean }) => figure !== 'filled_orders' || lean !== null);
}

/** Pairs each security's trades in order, which means something only when both counted as many. */
function differingTrades(books: Books, reported: ReportedTrade[]): Difference[] {
  const reportedOf = groupBy(reported, ({ securityId }) => securityId);
  return [...groupBy(books.rebuilt, ({ exit }) => exit.security.id)].flatMap(([id, own]) => {
    const theirs = reportedOf.get(id);
    if (theirs?.length !== own.length) return [];
    return own.flatMap((trade, index) => {
      const lean = theirs[index] ?? theirs[0];
      const isComparable = (trade.exit.currency ?? books.accountCurrency) === books.accountCurrency;
      const isSame = !isComparable || trade.pnl === null || agrees(trade.pnl, lean.pnl);
      return isSame && trade.quantity === lean.quantity ? [] : [{ trade, lean }];
    });
  });
}

const isHundredfold = ({ trade, lean }: Difference) =>
  isExercise(trade.exit.order) && !!trade.pnl && Math.abs(lean.pnl / trade.pnl - DELIVERY_ERROR) < 0.01;

function lacksSettlement({ trade, lean }: Difference, books: Books): boolean {
  const settled = cashSettled(trade, books);
  return !!settled && trade.pnl !== null && agrees(trade.pnl - settled, lean.pnl);
}

function explain(names: string[], differences: Difference[], books: Books): Completeness {
  const inflated = differences.filter(isHundredfold).length;
  const unsettled = differences.filter((difference) => lacksSettlement(difference, books)).length;
  const isExplained =
    differences.length > 0 &&
    inflated + unsettled === differences.length &&
    names.every((name) => name === 'gross_pnl');
  const what = names.length > 0 ? names.join(', ') : 'single trades';
  return mergeWarnings(
    inflated > 0 &&
      notice(
        `LEAN's gross_pnl differs because it shows ${inflated} of the trades closed by an option exercise or assignment at 100 times the true profit or loss, a fault in LEAN before July 2026. Ours is the corrected figure.`,
      ),
    unsettled > 0 &&
      notice(
        `LEAN's gross_pnl differs because ${unsettled} of its trades leave out an index option's cash settlement. Ours includes it.`,
      ),
    (names.length > 0 || differences.length > 0) &&
      !isExplained &&
      notice(
        `Our figures differ from LEAN's on ${what}. Orders do not show splits, dividends, or an algorithm's own way of grouping trades.${books.followsLean ? " Outside lean_comparison and differing_trades, the trades are LEAN's." : ''}`,
      ),
  );
}

export function reconcile(backtest: Backtest, books: Books, totals: Totals) {
  const { summary } = backtest;
  if (!summary || !hasOrders(backtest)) return { figures: [], trades: [], completeness: COMPLETE };
  const figures = figureRows(backtest, summary, books, totals);
  const differences = differingTrades(books, summary.trades);
  const names = figures.filter(({ matches }) => matches === false).map(({ figure }) => figure);
  const trades = differences.map(
    ({ trade, lean }): Row => ({
      ...tradeRow(tradeFromFills(trade), books),
      lean_quantity: lean.quantity,
      lean_pnl: lean.pnl,
      lean_mae: lean.mae,
      lean_mfe: lean.mfe,
    }),
  );
  return { figures, trades, completeness: explain(names, differences, books) };
}

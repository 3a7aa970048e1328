// A part may be missing from one reply alone. These tell which replies about a finished run must not be kept for good.
import { hasBlank, isUneven } from '@marketglass/gate/rows';
import type { Insight } from './endpoints/backtests.ts';
import { listedTrades } from './lean/backtest.ts';
import type { LeanOrder } from './lean/order.ts';
import type { Summary } from './lean/summary.ts';

/** Statistics can also come a moment after a run's end. */
export function summaryHasBlanks(summary: Summary): boolean {
  const { name, status, createdAt, start, end, progress, error, stackTrace, trades } = summary;
  const parts = [summary.statistics, summary.runtimeStatistics, summary.chartNames];
  return (
    summary.lacksParameters === true ||
    hasBlank(name, status, createdAt, start, end, progress, ...Object.values(summary.tradeTotals)) ||
    (/error/i.test(status ?? '') && hasBlank(error, stackTrace)) ||
    parts.some((part) => Object.keys(part).length === 0) ||
    listedTrades(summary) === null ||
    trades.some(({ side, entryTime, exitTime, entryPrice, exitPrice, fees, mae, mfe }) =>
      hasBlank(side, entryTime, exitTime, entryPrice, exitPrice, fees, mae, mfe),
    ) ||
    isUneven(trades, 'isWin', 'orderIds')
  );
}

export function insightsHaveBlanks(insights: Insight[]): boolean {
  return (
    insights.some((row) => hasBlank(row.symbol, row.type, row.direction, row.generated_at, row.closes_at)) ||
    isUneven(insights, 'magnitude', 'confidence', 'weight', 'source_model', 'tag')
  );
}

export function ordersHaveBlanks(orders: LeanOrder[]): boolean {
  const filled = orders.filter(({ status }) => status === 'filled');
  const fillsOf = ({ events }: LeanOrder) => (events ?? []).filter(({ quantity }) => quantity !== 0);
  // Some real orders have no currency, and then nor do their fills.
  const lacksCurrency = (order: LeanOrder) => order.currency !== null && fillsOf(order).some((fill) => !fill.currency);
  return (
    orders.some(({ type }) => type === null) ||
    isUneven(filled, 'filledAt', 'algorithmId') ||
    filled.some(lacksCurrency) ||
    isUneven(filled.flatMap(fillsOf), 'eventId', 'algorithmId', 'ticker')
  );
}

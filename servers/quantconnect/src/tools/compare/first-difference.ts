import { mergeWarnings } from '@marketglass/venue-quantconnect';
import { firstDivergence, inCsvOrder } from '../../analysis/comparison/divergence.ts';
import type { Context } from '../support/context.ts';
import { firstOrders, type OpenRun } from '../support/runs.ts';

async function readOrders(run: OpenRun, wanted: number, context: Context) {
  const { backtest, hasMore, gaps, interruption } = await firstOrders(run, wanted, context);
  if (interruption) throw interruption;
  return { orders: backtest.orders, hasMore, completeness: gaps };
}

/** Runs usually diverge early, so their orders are fetched only as far as they agree. */
export async function divergenceOf(base: OpenRun, other: OpenRun, context: Context) {
  for (let wanted = 100; ; wanted *= 4) {
    const a = await readOrders(base, wanted, context);
    const b = await readOrders(other, wanted, context);
    const arrange = [a, b].some(({ orders }) => orders[0]?.id === null)
      ? inCsvOrder
      : <Orders>(orders: Orders) => orders;
    const found = firstDivergence(arrange(a.orders), arrange(b.orders));
    const isSure = [a, b].every(({ orders, hasMore }) => !hasMore || (found && found.index < orders.length * 0.9));
    if (isSure) return { found, completeness: mergeWarnings(a.completeness, b.completeness) };
  }
}

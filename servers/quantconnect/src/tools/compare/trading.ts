// Compares what two runs traded, which needs every order of both.
import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { incomplete, mergeWarnings, notice } from '@marketglass/venue-quantconnect';
import { type Backtest, hasFillTime, hasOrders, isUndated } from '@marketglass/venue-quantconnect/lean';
import { booksOf } from '../../analysis/books.ts';
import { compareFills, executionsOf } from '../../analysis/comparison/fills.ts';
import type { Period } from '../../analysis/comparison/period.ts';
import { compareProfit, profitSums } from '../../analysis/comparison/profit.ts';
import { fillTimeWarnings } from '../../analysis/trade-rows.ts';
import type { Context } from '../support/context.ts';
import { type OpenRun, readWholeRun } from '../support/runs.ts';
import { labelled } from './facts.ts';

/** What is kept of a run's books, so that those of the next need not be open beside them. */
function tradingDuring(backtest: Backtest, { start, end }: Period) {
  const books = booksOf(backtest);
  const isInPeriod = (time: number) => time >= start && time <= end;
  const trades = books.trades.filter(({ exit }) => isInPeriod(exit.time));
  const fills = books.fills.filter(({ time }) => isInPeriod(time));
  const canPair = hasOrders(backtest) && !fills.some(isUndated);
  const openedEarlier = trades.filter(({ entry }) => entry.time < start).length;
  return {
    profit: profitSums(trades),
    executions: canPair ? executionsOf(fills) : undefined,
    completeness: mergeWarnings(
      backtest,
      books.completeness,
      fillTimeWarnings(trades),
      !canPair && incomplete('The source does not say when its orders filled, so the fills are not compared.'),
      canPair && !fills.every(hasFillTime) && incomplete('Its fills are dated by the creation of their orders.'),
      openedEarlier > 0 &&
        notice(`${openedEarlier} trades were opened before common_start, and count with all their profit.`),
    ),
  };
}

async function readTraded(run: OpenRun, context: Context): Promise<Backtest | string> {
  if (run.kind === 'summary') return 'A summary holds no orders or trades';
  const backtest = await readWholeRun(run, context).catch(expectedFailure);
  return backtest instanceof CodedError
    ? `Its orders could not be read (${backtest.code}: ${backtest.message})`
    : backtest;
}

export async function compareTrading(runs: [OpenRun, OpenRun], period: Period, top: number, context: Context) {
  // Both are fetched at once, so that the two together keep to one deadline.
  const [first, second] = await Promise.all([readTraded(runs[0], context), readTraded(runs[1], context)]);
  if (typeof first === 'string' || typeof second === 'string') {
    const lack = (label: string, read: Backtest | string) =>
      typeof read === 'string' && labelled(label, incomplete(`${read}, so profit and fills are not compared.`));
    return { completeness: mergeWarnings(lack('a', first), lack('b', second)) };
  }
  const a = tradingDuring(first, period);
  const b = tradingDuring(second, period);
  const fills = a.executions && b.executions && compareFills(a.executions, b.executions, top);
  const isCut = fills !== undefined && fills.differingCount > top;
  return {
    profit: compareProfit(a.profit, b.profit),
    fills,
    completeness: mergeWarnings(
      labelled('a', a.completeness),
      labelled('b', b.completeness),
      isCut && notice(`${fills.differingCount} fills differ, and differing_fills has the earliest.`),
    ),
  };
}

import { quote } from '@marketglass/core/secrets';
import { COMPLETE, type Completeness, incomplete, notice } from '../completeness.ts';
import type { LeanOrder } from './order.ts';
import type { ReportedTrade } from './reported-trade.ts';
import type { Summary } from './summary.ts';

/**
 * What a run was read from: a backtest's result, a live run's folder, a summary file, a list of orders such as the
 * orders CSV, an order-events file alone, or the trades CSV.
 */
export type SourceKind = 'result' | 'live' | 'summary' | 'orders' | 'events' | 'trades';

/** A backtest with all its orders, from the API or from files. Shared between calls, so never change one. */
export interface Backtest extends Completeness {
  kind: SourceKind;
  /** Empty where the source holds none, which `hasOrders` tells from a run that made none. */
  orders: LeanOrder[];
  /** LEAN's own closed trades. Null where the source does not list them. */
  trades: ReportedTrade[] | null;
  /** Null for a source that holds orders, events or trades alone. */
  summary: Summary | null;
  asOf: number;
}

export const hasOrders = ({ kind }: Pick<Backtest, 'kind'>) => kind !== 'summary' && kind !== 'trades';

/** An empty list stands for "not listed" unless LEAN's own count of the trades is 0. */
export const listedTrades = (summary: Summary | null) =>
  summary && (summary.trades.length > 0 || summary.tradeTotals.count === 0) ? summary.trades : null;

export function runWarnings({ isFinished, status, error }: Summary): Completeness {
  if (isFinished === false) {
    return incomplete(`The run is still in progress (status ${quote(status, 40)}), so this is not its final result.`);
  }
  return error ? notice(`The run ended early with an error: ${quote(error, 200)}.`) : COMPLETE;
}

const DESCRIPTIONS: Record<SourceKind, string> = {
  result: "a backtest's result, which holds orders and statistics",
  live: "a live run's result, which holds orders and holdings",
  summary: 'a summary, which holds statistics',
  orders: 'a list that holds orders',
  events: 'an order-events file, which holds fills and fees',
  trades: 'a trades CSV, which holds closed trades',
};

/** Words for a refusal such as "The file is … but no charts." */
export const describeSource = (kind: SourceKind) => DESCRIPTIONS[kind];

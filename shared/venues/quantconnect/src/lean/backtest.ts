import { quote } from '@marketglass/core/secrets';
import { COMPLETE, type Completeness, incomplete, notice } from '../completeness.ts';
import type { LeanOrder } from './order.ts';
import type { Summary } from './summary.ts';

/** A backtest with all its orders, from the API or from files. Shared between calls, so never change one. */
export interface Backtest extends Completeness {
  orders: LeanOrder[];
  /** Null for a source that holds orders alone. */
  summary: Summary | null;
  asOf: number;
}

export function runWarnings({ isFinished, status, error }: Summary): Completeness {
  if (isFinished === false) {
    return incomplete(`The run is still in progress (status ${quote(status, 40)}), so this is not its final result.`);
  }
  return error ? notice(`The run ended early with an error: ${quote(error, 200)}.`) : COMPLETE;
}

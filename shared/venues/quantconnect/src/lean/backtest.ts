import { quote } from '@marketglass/core/secrets';
import type { LeanOrder } from './order.ts';
import type { Summary } from './summary.ts';

/** What a reader must know to trust an answer. */
export interface Caveats {
  complete: boolean;
  warnings: string[];
}

/** A backtest with all its orders, from the API or from files. Shared between calls, so never change one. */
export interface Backtest extends Caveats {
  orders: LeanOrder[];
  /** Null for a source that holds orders alone. */
  summary: Summary | null;
  asOf: number;
}

export const WHOLE: Caveats = { complete: true, warnings: [] };
export const lacking = (warning: string): Caveats => ({ complete: false, warnings: [warning] });
export const noting = (warning: string): Caveats => ({ complete: true, warnings: [warning] });

export function allCaveats(...parts: (Caveats | false | undefined)[]): Caveats {
  const given = parts.filter((part) => !!part);
  return {
    complete: given.every((part) => part.complete),
    warnings: [...new Set(given.flatMap((part) => part.warnings))],
  };
}

export function runCaveats({ isFinished, status, error }: Summary): Caveats {
  if (isFinished === false) {
    return lacking(`The run is still in progress (status ${quote(status, 40)}), so this is not its final result.`);
  }
  return error ? noting(`The run ended early with an error: ${quote(error, 200)}.`) : WHOLE;
}

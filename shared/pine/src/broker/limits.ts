import { CodedError } from '@marketglass/core/errors';

export const MAX_PENDING_ORDERS = 10_000;
export const MAX_EXIT_ORDERS = 50_000;
export const MAX_OPEN_TRADES = 10_000;
export const MAX_CLOSED_TRADES = 500_000;
/** Far above any real size, and far below one whose value would overflow. */
export const MAX_TRADE_UNITS = 1e21;

const STARTING_STEPS = 20_000_000;
const STEPS_PER_BAR = 2000;

/** A step is one look at an order or a trade. Setting a bracket's levels takes about this many. */
export const STEPS_PER_BRACKET = 10;

export function refuseOver(count: number, limit: number, what: string): void {
  if (count <= limit) return;
  throw new CodedError('limit_exceeded', `The strategy has more than ${limit.toLocaleString('en-US')} ${what}.`);
}

/** Counts visits to orders and trades, so that a script that revisits all of them on every bar still takes linear time. */
export class WorkBudget {
  private left = STARTING_STEPS;

  addBars(bars: number): void {
    this.left += bars * STEPS_PER_BAR;
  }

  spend(steps: number): void {
    this.left -= steps;
    if (this.left >= 0) return;
    throw new CodedError(
      'limit_exceeded',
      'The strategy revisits too many orders and trades on each bar. Keep fewer open, or change their exits less often.',
    );
  }
}

import { invalidInput } from '@marketglass/core/errors';
import { type Completeness, mergeWarnings, notice } from '@marketglass/venue-quantconnect';
import {
  type Backtest,
  type Fill,
  isUndated,
  type LeanOrder,
  type Security,
  securityFilter,
} from '@marketglass/venue-quantconnect/lean';
import type { Books } from './books.ts';
import type { Split } from './splits.ts';
import { hasUndatedExit, type Trade } from './trade.ts';

export interface Filter {
  symbol?: string | undefined;
  from?: number | undefined;
  /** The first instant after the period. */
  to?: number | undefined;
}

/** The part of a run that a filter keeps: orders by their creation, fills by their time, and trades by their exit. */
export interface Selection {
  isWhole: boolean;
  orders: LeanOrder[];
  fills: Fill[];
  trades: Trade[];
  /** Those that fell in the period, or while one of its trades was open. */
  splits: Split[];
  hasSecurity(security: Security): boolean;
  completeness: Completeness;
}

const undatedError = (need: string) =>
  invalidInput(
    `${need}, and this source says only when the orders were created. Ask without a date, or give the result file.`,
  );

export function select({ orders }: Backtest, books: Books, { symbol, from, to }: Filter): Selection {
  const bySymbol = symbol === undefined ? undefined : securityFilter(symbol);
  const hasSecurity = (security: Security) => bySymbol?.matches(security) ?? true;
  const isDated = (from ?? to) !== undefined;
  const isInPeriod = (time: number) => time >= (from ?? -Infinity) && time < (to ?? Infinity);
  const trades = books.trades.filter(({ security }) => hasSecurity(security));
  if (isDated && hasUndatedExit(trades)) throw undatedError('from and to need exit times');
  const closed = trades.filter(({ exit }) => isInPeriod(exit.time));
  const heldSince = new Map<string, number>();
  for (const { security, entry } of closed) {
    heldSince.set(security.id, Math.min(entry.time, heldSince.get(security.id) ?? Infinity));
  }
  const touches = ({ before, after: { security, time } }: Split) =>
    hasSecurity(security) &&
    before.time < (to ?? Infinity) &&
    time >= Math.min(from ?? -Infinity, heldSince.get(security.id) ?? Infinity);
  const selection = {
    isWhole: !bySymbol && !isDated,
    orders: orders.filter(({ security, createdAt }) => hasSecurity(security) && isInPeriod(createdAt)),
    fills: books.fills.filter(({ security, time }) => hasSecurity(security) && isInPeriod(time)),
    trades: closed,
    splits: books.splits.filter(touches),
    hasSecurity,
  };
  return { ...selection, completeness: mergeWarnings(...(bySymbol?.warnings() ?? []).map(notice)) };
}

/** Refuses to place fills in time where an order may have waited. `needs` is like "at needs". */
export function requireFillTimes(books: Books, { hasSecurity }: Pick<Selection, 'hasSecurity'>, needs: string): void {
  if (books.fills.some((fill) => isUndated(fill) && hasSecurity(fill.security)))
    throw undatedError(`${needs} fill times`);
}

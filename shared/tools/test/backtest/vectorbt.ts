import { records } from '@marketglass/testing/results';
import { expect } from 'vitest';

function expectFigures(actual: Record<string, unknown>, expected: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(expected)) {
    if (typeof value !== 'number' || /bars|trades/.test(key)) expect(actual[key], key).toBe(value);
    else expect(Math.abs(Number(actual[key]) - value), key).toBeLessThanOrEqual(1e-6 * Math.max(1, Math.abs(value)));
  }
}

type Judged = Record<string, unknown> & { first_trades: Record<string, unknown>[] };

/** Counts must be equal, and other figures within a millionth of what VectorBT gave. */
export function expectAsVectorBt(result: Record<string, unknown>, { first_trades, ...figures }: Judged): void {
  expectFigures(result, figures);
  const trades = records(result.trades as never);
  for (const [index, trade] of first_trades.entries()) expectFigures(trades[index] ?? {}, trade);
}

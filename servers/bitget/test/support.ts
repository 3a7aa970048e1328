import { connect, type TestSetup } from '@marketglass/testing/connect';
import { toCsv } from '@marketglass/testing/random-walk';
import { records } from '@marketglass/testing/results';
import { unlimited } from '@marketglass/testing/scratch';
import { DEMO_KEYS } from '@marketglass/venue-bitget/simulator';
import { expect } from 'vitest';
import server from '../src/main.ts';

export { DEMO_KEYS, records, toCsv };

export const bitget = (setup: TestSetup = {}) =>
  connect(server, { ...setup, args: [...unlimited(), ...(setup.args ?? [])] });

/** Connects with the key of one kind of account. */
export const as = (mode: keyof typeof DEMO_KEYS, setup: TestSetup = {}) =>
  bitget({ ...setup, env: { BITGET_API_KEY: DEMO_KEYS[mode], ...setup.env } });

/** Answers one route, and leaves the others to the simulated venue. */
export const on = (route: string, answer: NonNullable<TestSetup['venue']>): TestSetup => ({
  venue: (request, simulated) => (request.path.endsWith(route) ? answer(request, simulated) : undefined),
});

export const reply = (data: unknown) => Response.json({ code: '00000', msg: 'success', data });

export const refuse = (code: string, msg = 'Refused', status = 400) => Response.json({ code, msg }, { status });

export const when = (indicator: string, operator: string, value: unknown, direction?: string) => ({
  indicator,
  operator,
  value,
  direction,
});

export const crossOf = (name: string, fast: number, slow: number) => ({
  indicators: [
    { name, key: 'fast', params: { period: fast } },
    { name, key: 'slow', params: { period: slow } },
  ],
  entry_conditions: [when('fast', 'cross_above', 'slow')],
  exit_conditions: [when('fast', 'cross_below', 'slow')],
});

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

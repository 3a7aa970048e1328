import { connect, type TestSetup } from '@marketglass/testing/connect';
import { records } from '@marketglass/testing/results';
import { unlimited } from '@marketglass/testing/scratch';
import { onTestFinished, vi } from 'vitest';
import server from '../src/main.ts';

export const NO_KEYS = { BLINKX_API_KEY: undefined, BLINKX_ACCESS_TOKEN: undefined };

/** 10:00 IST on a Monday. */
export const START = Date.UTC(2026, 0, 5, 4, 30);

/** Sets the date for a live run, from which it moves on at the real pace. */
export function setClock(now: number): void {
  vi.useFakeTimers({ toFake: ['Date'], now, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

export const ticks = (prices: number[], stepSeconds = 1) =>
  prices.map((price, index) => ({ time: START + index * stepSeconds * 1000, price }));

export const reply = (data: unknown) => Response.json({ status: 'success', data });

/** A run's result with its tables as rows, and its log as `lines`. */
export function readable(result: Record<string, unknown>) {
  const rowsOf = (key: string) => records(result[key] as never);
  const logs = rowsOf('logs');
  return {
    ...result,
    orders: rowsOf('orders'),
    positions: rowsOf('positions'),
    logs,
    lines: logs.map(({ message }) => message),
  };
}

export async function blinkx(setup: TestSetup = {}) {
  const session = await connect(server, { ...setup, args: [...unlimited(), ...(setup.args ?? [])] });
  const run = async (code: string, args: object = {}) =>
    readable(await session.call('run_strategy', { code, ...args }));
  /** Over these prices of RELIANCE, one a second. */
  const replay = (code: string, prices = [100], args: object = {}) =>
    run(code, { replay_json: { '2885_NSE': ticks(prices) }, ...args });
  return { ...session, run, replay };
}

/** Python for an order on RELIANCE. */
export const order = (side: string, quantity: number | string, rest = '') =>
  `await func_place_order(tradingsymbol="2885", transaction_type="${side}", quantity=${quantity}, ${rest})`;

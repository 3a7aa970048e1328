import { connect, type TestSetup } from '@marketglass/testing/connect';
import { records } from '@marketglass/testing/results';
import { unlimited } from '@marketglass/testing/scratch';
import { onTestFinished, vi } from 'vitest';
import { LIMITS } from '../src/limits.ts';
import server from '../src/main.ts';
import { withScript } from './scripted-sandbox.ts';

export const NO_KEYS = { BLINKX_API_KEY: undefined, BLINKX_ACCESS_TOKEN: undefined };

/** 10:00 IST on a Monday. */
export const START = Date.UTC(2026, 0, 5, 4, 30);

/** Sets the date for a live run, from which it moves on at the real pace. */
export function setClock(now: number): void {
  vi.useFakeTimers({ toFake: ['Date'], now, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

/** Changes some of the limits for one test, mostly so that reaching them is quick. */
export function setLimits(limits: object): void {
  const usual = { ...LIMITS };
  Object.assign(LIMITS, limits);
  onTestFinished(() => void Object.assign(LIMITS, usual));
}

/** Such as `05 09:15` in January 2026, when the 5th is a Monday and the 26th a holiday, or `2026-06-01 09:15`. */
export const ist = (when: string) =>
  Date.parse(`${when.includes('-') ? '' : '2026-01-'}${when.replace(' ', 'T')}+05:30`);

export const pricesAt = (byTime: Record<string, number>) =>
  Object.entries(byTime).map(([when, price]) => ({ time: ist(when), price }));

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
    trades: rowsOf('trades'),
    logs,
    lines: logs.map(({ message }) => message),
  };
}

export async function blinkx(setup: TestSetup = {}) {
  const session = await connect(server, { ...setup, args: [...unlimited(), ...(setup.args ?? [])] });
  async function start(args: object) {
    // On a busy machine, Python's first start may outlast both its limit and the call's wait.
    setLimits({ startSeconds: 600 });
    let result = await session.call('run_strategy', args);
    while (result.status === 'running') {
      result = await session.call('get_strategy_run', { run_id: result.run_id, wait_seconds: 30 });
    }
    return readable(result);
  }
  /** Runs Python, or a function that stands in for it. A session keeps to one of the two. */
  const run = (code, args: object = {}) =>
    typeof code === 'string' ? start({ code, ...args }) : withScript(code, () => start({ code: 'pass', ...args }));
  /** Over these prices of RELIANCE, one a second. */
  const replay = (code, prices = [100], args: object = {}) =>
    run(code, { replay_json: { '2885_NSE': ticks(prices) }, ...args });
  return { ...session, run, replay };
}

/** Python for an order on RELIANCE. */
export const order = (side: string, quantity: number | string, rest = '') =>
  `await func_place_order(tradingsymbol="2885", transaction_type="${side}", quantity=${quantity}, ${rest})`;

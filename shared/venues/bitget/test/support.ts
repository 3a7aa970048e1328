import { groupBy } from '@marketglass/core/collections';
import { sum } from '@marketglass/core/decimal';
import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import { bitget } from '../src/index.ts';
import { createSimulator, DEMO_KEYS } from '../src/simulator/index.ts';

export function accountsOf({ env = {}, answer = (_request) => undefined } = {}) {
  const { environment, venue } = createSimulator();
  const simulatedVenue = (request) => answer(request) ?? venue(request);
  const settings = new Settings({ ...environment, ...env });
  return bitget.accounts({ settings, timing: DEFAULT_TIMING, demo: true, simulatedVenue });
}

/** Sums a figure of the rows by a key. */
export const totalsBy = (rows, key, figure) =>
  Object.fromEntries(
    [...groupBy(rows, (row) => row[key])].map(([name, group]) => [name, sum(group.map((row) => row[figure]))]),
  );

/** An account of one mode, with some routes answered by data, or by a function that gives data or a `Response`. */
export function accountWith(mode, replies = {}) {
  const requests = [];
  function answer(request) {
    requests.push(request);
    const { pathname, searchParams } = new URL(request.url);
    const reply = replies[pathname.slice('/api/'.length)];
    const data = typeof reply === 'function' ? reply(searchParams) : reply;
    return data === undefined || data instanceof Response ? data : Response.json({ code: '00000', data });
  }
  return { requests, account: accountsOf({ env: { BITGET_API_KEY: DEMO_KEYS[mode] }, answer }).get() };
}

import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import { binance } from '../src/index.ts';
import { createSimulator } from '../src/simulator/index.ts';

export const refuse =
  (code, status = 400) =>
  () =>
    Response.json({ code, msg: 'Refused.' }, { status });

/**
 * An account on the simulator, with `replies` in place of some of its routes. A reply is a body, or a function of the
 * query that gives a body, a Response, or nothing to leave the request to the simulator.
 */
export function mockAccount(replies = {}, { env = {}, timing = {}, id } = {}) {
  const { environment, venue } = createSimulator();
  const requests = [];
  async function simulatedVenue(request) {
    const { origin, pathname: path, searchParams } = new URL(request.url);
    const query = Object.fromEntries(searchParams);
    const key = request.headers.get('X-MBX-APIKEY');
    const sent = { origin, path, query, key, method: request.method, body: await request.clone().text() };
    requests.push(sent);
    const reply = typeof replies[path] === 'function' ? await replies[path](query, sent) : replies[path];
    if (reply === undefined) return venue(request);
    return reply instanceof Response ? reply : Response.json(reply);
  }
  const runtime = {
    settings: new Settings({ ...environment, ...env }),
    timing: { ...DEFAULT_TIMING, backoffMs: 1, throttleWindowMs: 1, ...timing },
    demo: true,
    simulatedVenue,
  };
  const queriesTo = (path) => requests.filter((sent) => sent.path === path).map(({ query }) => query);
  return { account: binance.accounts(runtime).get(id), requests, queriesTo };
}

/** Serves the rows whose time is in the range asked for. */
export function byTime(rows, timeOf = ({ time }) => time) {
  return ({ startTime = 0, endTime = Infinity }) =>
    rows.filter((row) => timeOf(row) >= startTime && timeOf(row) <= endTime);
}

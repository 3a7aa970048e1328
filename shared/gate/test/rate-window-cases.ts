import { expect, test } from 'vitest';
import { reply, serverOn } from './raw-requests.ts';

const route = (path, limits) => ({ api: 'sample', method: 'GET', path, reply, ...limits });
const endpoints = [
  route('/light', {}),
  route('/heavy', { weight: 4 }),
  route('/fraction', { weight: 3.5 }),
  route('/huge', { weight: 500 }),
  route('/slow', { weight: 4, perSecond: 3 }),
];

/** One of the venue's seconds lasts this long here, so that an hour's window outlasts any test. */
const SECOND_MS = 100;
const HOUR = 3600;

/** The tests of rate windows. `connectAll(server, setup)` gives the sessions that must share one budget. */
export function testRateWindows(connectAll) {
  async function start(...rateWindows) {
    const timing = { throttleWindowMs: SECOND_MS };
    const sessions = await connectAll(serverOn({ endpoints, rateWindows }), { timing });
    let count = 0;
    const send = (how, path) => sessions[count++ % sessions.length][how]('send', { path: `${path}?n=${count}` });
    return {
      async passes(...paths) {
        for (const path of paths) await send('call', path);
      },
      async isRefused(path) {
        expect(await send('failure', path)).toMatchObject({
          code: 'rate_limited',
          retry_after_ms: expect.toSatisfy((ms) => ms > (HOUR * SECOND_MS) / 2 && ms <= HOUR * SECOND_MS),
        });
      },
      sentAt: () => sessions.flatMap(({ requests }) => requests.map(({ sentAt }) => sentAt)).sort((a, b) => a - b),
    };
  }

  test('requests count by weight up to 80% of a window, and a refused one counts for nothing', async () => {
    const { passes, isRefused, sentAt } = await start({ weight: 10, seconds: HOUR });
    await passes('/heavy', '/light');
    await isRefused('/heavy');
    await passes('/light', '/light', '/light');
    await isRefused('/light');
    expect(sentAt()).toHaveLength(5);
  });

  test('a fraction of a weight is rounded up', async () => {
    const { passes, isRefused } = await start({ weight: 10, seconds: HOUR });
    await passes('/fraction', '/fraction');
    await isRefused('/light');
  });

  test('a request that outweighs the window is sent alone', async () => {
    const { passes, isRefused } = await start({ weight: 10, seconds: HOUR });
    await passes('/huge');
    await isRefused('/light');
  });

  test('a short window delays requests while a long one counts them all', async () => {
    const { passes, isRefused, sentAt } = await start({ weight: 10, seconds: 2.2 }, { weight: 20, seconds: HOUR });
    const startedAt = performance.now();
    await passes('/heavy', '/heavy', '/heavy', '/heavy');
    await isRefused('/light');
    expect(sentAt()).toHaveLength(4);
    expect(sentAt()[2] - startedAt).toBeGreaterThanOrEqual(2.2 * SECOND_MS);
  });

  test("a route's own limit delays it while the API has room", async () => {
    const { passes, sentAt } = await start({ weight: 1000, seconds: HOUR });
    const startedAt = performance.now();
    await passes('/slow', '/slow', '/slow', '/slow', '/slow');
    expect(sentAt()[4] - startedAt).toBeGreaterThanOrEqual(2 * SECOND_MS);
  });
}

import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { VenueClient } from '../src/client.ts';
import { clockCheck } from '../src/clock.ts';

const DRIFT_MS = 300_000;
const time = { api: 'sample', method: 'GET', path: '/time', reply: z.number() };
const balance = { ...time, path: '/balance', signed: true };

/** A client without ccxt, of a venue whose clock is five minutes ahead. */
function connect({ timeRoute, refusesAll = false }) {
  const paths = [];
  function simulatedVenue(request) {
    const now = Date.now() + DRIFT_MS;
    const { pathname } = new URL(request.url);
    paths.push(pathname);
    if (pathname === '/time') return Response.json(now);
    const isRefused = refusesAll || Math.abs(request.headers.get('timestamp') - now) > 30_000;
    const headers = timeRoute ? {} : { date: new Date(now).toUTCString() };
    return Response.json(isRefused ? 'stale' : 5, { status: isRefused ? 401 : 200, headers });
  }
  const api = {
    id: 'sample',
    name: 'Sample',
    baseUrl: { variable: 'SAMPLE_BASE_URL', default: 'http://127.0.0.1' },
    endpoints: [time, balance],
    rateWindows: [],
    readFailure: () => undefined,
    timeRefusal: { matches: (error) => error.message.includes('stale'), timeRoute },
  };
  const runtime = { settings: new Settings({}), timing: DEFAULT_TIMING, simulatedVenue };
  const buildRequest = ({ method, path }, _, baseUrl, now) => ({
    url: baseUrl + path,
    method,
    headers: { timestamp: String(now) },
  });
  return { client: new VenueClient(api, runtime, { identity: 'key', buildRequest }), paths };
}

test.each([
  ['its time route', time, '/balance /time /balance /balance'],
  ['its Date header', undefined, '/balance /balance /balance'],
])("a refused request is signed again by the venue's clock, from %s", async (_, timeRoute, sent) => {
  const { client, paths } = connect({ timeRoute });
  expect(client.signingClock.warnings).toEqual([]);
  expect((await client.read(balance)).data).toBe(5);
  await client.read(balance);
  expect(paths.join(' ')).toBe(sent);
  expect(client.signingClock.warnings).toEqual([expect.stringMatching(/(29|30)\d\.\d s behind Sample's/)]);
});

test('a second refusal is final', async () => {
  const { client, paths } = connect({ timeRoute: time, refusesAll: true });
  await expect(client.read(balance)).rejects.toMatchObject({ code: 'auth', message: expect.stringContaining('NTP') });
  expect(paths).toEqual(['/balance', '/time', '/balance']);
});

test('a request that is not signed is not sent again, since its tool may not read the time route', async () => {
  const { client, paths } = connect({ timeRoute: time, refusesAll: true });
  await expect(client.read({ ...balance, signed: false })).rejects.toMatchObject({ code: 'auth' });
  expect(paths).toEqual(['/balance']);
});

test("doctor's check fails only beyond the venue's tolerance", async () => {
  const { client } = connect({ timeRoute: time });
  const check = (toleranceMs) => clockCheck('Clock', toleranceMs, () => client.read(time)).run();
  expect(await check(2 * DRIFT_MS)).toMatch(/s behind the venue$/);
  await expect(check(DRIFT_MS / 2)).rejects.toMatchObject({ code: 'not_configured' });
});

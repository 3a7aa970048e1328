import { DAY } from '@marketglass/core/time';
import { expect, test } from 'vitest';
import { connectBybit, ok, refused } from './harness.ts';

const permissions = { Spot: ['SpotTrade'], Wallet: ['Withdraw'] };

test.each([
  [{ readOnly: 1, permissions }, false, false],
  [{ readOnly: 0, permissions }, true, true],
  [{ readOnly: 0, permissions: { Spot: [], Wallet: ['AccountTransfer'] } }, false, false],
])('the key %j is judged, and its echo is not passed on', async (key, canTrade, canWithdraw) => {
  const { read } = await connectBybit({
    'user/query-api': (_, { headers }) => ok({ ...key, apiKey: headers['x-bapi-api-key'] }),
  });
  expect(await read('keyPermissions')).toEqual({ canTrade, canWithdraw });
});

test('a key information reply that is cut short does not show the key', async () => {
  const { failure, environment } = await connectBybit({
    'user/query-api': (_, { headers }) => new Response(`{"result":{"apiKey":"${headers['x-bapi-api-key']}"`),
  });
  const { message } = await failure('read', { capability: 'keyPermissions', json: '[]' });
  expect(message).toContain('[redacted]');
  expect(message).not.toContain(environment.BYBIT_API_KEY);
});

test('a refusal that echoes the signature and the key hides both', async () => {
  const { failure } = await connectBybit({
    '*': (_, { headers }) => refused(10004, `${headers['x-bapi-sign']} ${headers['x-bapi-api-key']}`),
  });
  expect(await failure('bybit_get_balances')).toMatchObject({
    code: 'auth',
    message: expect.stringContaining('"[redacted] [redacted]"'),
  });
});

test.each([
  ['{ error: blocked in your country }', 'permission', /bars some regions/],
  ['<h1>403: access too frequent</h1>', 'rate_limited', /10 minutes/],
])('a 403 that says %s is explained', async (body, code, message) => {
  const { failure } = await connectBybit({ '*': () => new Response(body, { status: 403 }) });
  expect(await failure('read', { capability: 'keyPermissions', json: '[]' })).toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

test("a refused time is signed again by Bybit's clock", async () => {
  const venueNow = () => Date.now() + 60_000;
  const { read } = await connectBybit({
    'market/time': () => Response.json({ retCode: 0, result: {}, time: venueNow() }),
    'user/query-api': (_, { headers }) =>
      venueNow() - headers['x-bapi-timestamp'] > 30_000 ? refused(10002) : ok({ readOnly: 1, permissions }),
  });
  expect(await read('keyPermissions')).toEqual({ canTrade: false, canWithdraw: false });
});

test('every request is a GET with no body, and only account reads carry the key', async () => {
  const { read, requests } = await connectBybit();
  for (const capability of ['equity', 'positions', 'openOrders', 'tickers', 'keyPermissions'])
    await read(capability, {});
  for (const capability of ['fills', 'ledger']) await read(capability, { start: Date.now() - DAY, end: Date.now() });
  expect(new Set(requests.map(({ path }) => path)).size).toBe(15);
  for (const { method, body, path, headers } of requests) {
    expect([method, body, 'x-bapi-api-key' in headers], path).toEqual(['GET', '', !path.startsWith('/v5/market/')]);
  }
});

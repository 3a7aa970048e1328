import { expect, test } from 'vitest';
import { btse, F, refuse, S, withOrders } from './support.ts';

const badNonce = refuse(401, -7, 'Invalid nonce');
const nonces = (requests) => requests.flatMap(({ headers }) => headers['request-nonce'] ?? []);

function venueAhead(ms) {
  const check = ({ headers }) => (Math.abs(headers['request-nonce'] - Date.now() - ms) > 30_000 ? badNonce() : []);
  return {
    ...withOrders(check, check),
    [`${F}/user/positions`]: check,
    [`${S}/time`]: () => ({ iso: new Date(Date.now() + ms).toISOString() }),
  };
}

test.each([
  [300_000, 'behind'],
  [-300_000, 'ahead of'],
])('a drift of %i ms is corrected once and reported', async (ms, word) => {
  const { call, sentTo, requests } = await btse(venueAhead(ms));
  const warnings = [expect.stringMatching(new RegExp(`clock is (29|30)\\d\\.\\d s ${word} BTSE's`))];
  expect(await call('btse_get_open_orders')).toMatchObject({ complete: true, warnings });
  const clockReads = sentTo(`${S}/time`).length;
  expect(await call('btse_get_positions')).toMatchObject({ complete: true, warnings });
  expect([sentTo(`${F}/user/positions`).length, sentTo(`${S}/time`).length]).toEqual([1, clockReads]);
  expect(new Set(nonces(requests)).size).toBe(5);
});

test('a second refusal is an error and is not tried again', async () => {
  const { failure, sentTo } = await btse({ [`${F}/user/positions`]: badNonce });
  expect(await failure('btse_get_positions')).toMatchObject({ code: 'auth', message: expect.stringContaining('NTP') });
  expect(sentTo(`${F}/user/positions`)).toHaveLength(2);
});

test("the clock is named as the cause when BTSE's time cannot be had", async () => {
  const { failure } = await btse({ [`${F}/user/positions`]: badNonce, [`${S}/time`]: {} });
  expect((await failure('btse_get_positions')).message).toContain("Check this machine's clock");
});

test('parallel calls never reuse a nonce, even from two accounts with one key', async () => {
  const key = 'shared-key-01';
  const secret = 'shared-secret-01';
  const env = { BTSE_API_KEY: key, BTSE_API_SECRET: secret, BTSE_B_API_KEY: key, BTSE_B_API_SECRET: secret };
  const { failure, requests } = await btse({ [`${F}/order`]: [], [`${S}/order`]: [] }, { env });
  const lookUp = (_, index) =>
    failure('btse_get_order', { order_id: `o${index}`, account_id: index % 2 ? 'b' : 'default' });
  await Promise.all(Array.from({ length: 40 }, lookUp));
  expect(new Set(nonces(requests)).size).toBe(80);
});

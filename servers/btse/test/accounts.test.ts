import { createHmac } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { records } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import { expect, test } from 'vitest';
import { tools } from '../src/tools.ts';
import { btse, F, futuresOrder, withOrders } from './support.ts';

const NO_KEY = { BTSE_API_KEY: undefined, BTSE_API_SECRET: undefined };
const SECOND_ACCOUNT = { BTSE_MY_BOT_API_KEY: 'bot-key-0001', BTSE_MY_BOT_API_SECRET: 'bot-secret-0001' };
const ordersByKey = withOrders([], ({ headers }) => [futuresOrder({ orderID: headers['request-api'].slice(0, 3) })]);

test('lists the accounts without their keys and without a request', async () => {
  const env = { ...SECOND_ACCOUNT, BTSE_MY_BOT_TESTNET: 'yes', BTSE_HALF_API_KEY: 'half-key-0001' };
  const { call, requests } = await btse({}, { env });
  expect(records((await call('btse_list_accounts')).accounts)).toEqual([
    { id: 'default', env: 'live', has_key: true },
    { id: 'half', env: 'live', has_key: false },
    { id: 'my_bot', env: 'testnet', has_key: true },
  ]);
  expect(requests).toEqual([]);
});

test('accounts never share cached data', async () => {
  const { call } = await btse(ordersByKey, { env: SECOND_ACCOUNT });
  const idOn = async (account_id) => records((await call('btse_get_open_orders', { account_id })).orders)[0].id;
  expect(await Promise.all(['default', 'My-Bot'].map(idOn))).toEqual(['dem', 'bot']);
  expect([await idOn('my_bot'), await idOn('DEFAULT')]).toEqual(['bot', 'dem']);
});

test('a testnet account reads the testnet, for public data too, and says so', async () => {
  const { call, requests } = await btse({}, { env: { BTSE_PLAY_TESTNET: 'true' } });
  expect(await call('btse_get_price', { account_id: 'play' })).toMatchObject({ testnet: true });
  expect(await call('btse_get_price')).not.toHaveProperty('testnet');
  expect(requests.map(({ origin }) => new URL(origin).host).join(' ')).toBe(
    'testapi.btse.io testapi.btse.io api.btse.com api.btse.com',
  );
});

test('the base URL setting replaces the testnet too', async () => {
  const { call, requests } = await btse({}, { env: { BTSE_TESTNET: '1', BTSE_API_BASE_URL: 'http://127.0.0.1:9/' } });
  await call('btse_get_open_orders');
  expect(requests.map(({ origin }) => origin)).toEqual(Array(4).fill('http://127.0.0.1:9'));
});

test('names the variables that are missing, and never falls back on another account', async () => {
  const { failure, requests } = await btse({}, { env: { BTSE_API_SECRET: '', BTSE_HALF_API_KEY: 'half-key-0001' } });
  for (const [account_id, variable] of [
    ['default', 'BTSE_API_SECRET'],
    ['half', 'BTSE_HALF_API_SECRET'],
    ['other', 'BTSE_OTHER_API_KEY'],
  ]) {
    const error = await failure('btse_account_overview', { account_id });
    expect(error).toMatchObject({ code: 'not_configured', message: expect.stringContaining(variable) });
  }
  expect(requests).toEqual([]);
});

test.each([
  ['with no key', NO_KEY],
  ['with a key', {}],
])('public tools work and send no key %s', async (_name, env) => {
  const { call, requests } = await btse({}, { env });
  const open = tools.filter(({ description }) => description.includes('No key needed'));
  for (const { name, example } of open) await call(name, example);
  expect(open).toHaveLength(7);
  expect(requests.flatMap(({ headers }) => Object.keys(headers)).filter((name) => name.startsWith('request-'))).toEqual(
    [],
  );
});

test('a key in a file can be changed without a restart', async () => {
  const file = join(scratchFolder(), 'key');
  const { call } = await btse(ordersByKey, { env: { BTSE_API_KEY: undefined, BTSE_API_KEY_FILE: file } });
  for (const key of ['old-key-0001', 'new-key-0002']) {
    writeFileSync(file, `${key}\n`);
    expect(records((await call('btse_get_open_orders')).orders)[0].id).toBe(key.slice(0, 3));
  }
});

test('signs the path without its product prefix and without its query', async () => {
  const { call, sentTo, environment } = await btse();
  await call('btse_get_leverage', { symbol: 'BTC-PERP' });
  const [{ headers, query }] = sentTo(`${F}/leverage`);
  const hmac = createHmac('sha384', environment.BTSE_API_SECRET).update(
    `/api/v2.3/leverage${headers['request-nonce']}`,
  );
  expect(query).toEqual({ symbol: 'BTC-PERP' });
  expect(headers).toMatchObject({ 'request-api': environment.BTSE_API_KEY, 'request-sign': hmac.digest('hex') });
});

test.each(['BTSE_API_KEY', 'BTSE_API_SECRET'])('the simulated venue refuses a wrong %s', async (variable) => {
  const { failure } = await btse({}, { env: { [variable]: 'not-the-right-one' } });
  expect(await failure('btse_get_open_orders')).toMatchObject({ code: 'auth', retryable: false });
});

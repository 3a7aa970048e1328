import { setImmediate } from 'node:timers/promises';
import { Settings } from '@marketglass/core/settings';
import { expect, test } from 'vitest';
import { kraken } from '../src/index.ts';
import { open, pick } from './harness.ts';

const NO_SPOT = { KRAKEN_API_KEY: undefined, KRAKEN_API_SECRET: undefined };
const NO_FUTURES = { KRAKEN_FUTURES_API_KEY: undefined, KRAKEN_FUTURES_API_SECRET: undefined };
const span = () => ({ start: Date.now() - 30 * 86_400_000, end: Date.now() });

test('a Futures pair belongs to its account, and either pair alone is a key', () => {
  const pair = (prefix) => ({ [`${prefix}_API_KEY`]: 'a-made-up-key', [`${prefix}_API_SECRET`]: 'bWFkZS11cA==' });
  const env = {
    ...pair('KRAKEN_FUTURES'),
    ...pair('KRAKEN_BOT_FUTURES'),
    ...pair('KRAKEN_OLD'),
    KRAKEN_HALF_API_KEY: 'k',
  };
  expect(pick(kraken.accounts({ settings: new Settings(env) }).all(), 'id', 'hasKey')).toEqual([
    ['default', true],
    ['bot', true],
    ['half', false],
    ['old', true],
  ]);
});

test.each([
  [NO_FUTURES, 'https://api.kraken.com', 'Futures was not read. Set KRAKEN_FUTURES_API_KEY'],
  [NO_SPOT, 'https://futures.kraken.com', 'Spot was not read. Set KRAKEN_API_KEY'],
])('with one pair, only its service is read and the other is named', async (env, origin, warning) => {
  const { read, requests } = await open({}, { env });
  expect(await read('equity')).toMatchObject({ complete: true, warnings: [expect.stringContaining(warning)] });
  expect([...new Set(requests.map((request) => request.origin))]).toEqual([origin]);
});

test('a product that is asked for by name needs its own key', async () => {
  const { failure } = await open({}, { env: NO_FUTURES });
  const { code, message } = await failure('kraken_openorders', { args: { symbol: 'PF_ETHUSD' } });
  expect([code, message]).toEqual(['not_configured', expect.stringContaining('KRAKEN_FUTURES_API_KEY')]);
});

test.each([undefined, 'not Base64!'])('a Futures secret of %s fails Futures alone', async (secret) => {
  const { read } = await open({}, { env: { KRAKEN_FUTURES_API_SECRET: secret } });
  const warnings = [expect.stringMatching(/^Futures wallets are missing \(not_configured.*KRAKEN_FUTURES_API_SECRET/)];
  expect(await read('equity')).toMatchObject({ complete: false, count: 3, warnings });
});

test('an inactive Futures account is absent, and a refused key is not', async () => {
  const equityAfter = async (error) => (await open({ accounts: { result: 'error', error } })).read('equity');
  expect(await equityAfter('accountInactive')).toMatchObject({ complete: true, count: 3 });
  const refused = await equityAfter('authenticationError');
  expect(refused).toMatchObject({ complete: false, count: 3, warnings: [expect.stringContaining('(auth)')] });
});

test('an error inside a 200 is never an empty list, and a warning is no error', async () => {
  const ordersAfter = async (entry) =>
    (await open({ OpenOrders: { error: [entry], result: { open: {} } } })).read('openOrders');
  const denied = await ordersAfter('EGeneral:Permission denied');
  expect(denied).toMatchObject({ complete: false, warnings: [expect.stringContaining('(permission)')] });
  expect(await ordersAfter('WGeneral:Deprecated')).toMatchObject({ complete: true });
});

test('every capability is whole, sends only reads, and sends one spot request at a time', async () => {
  let inFlight = 0;
  let maxInFlight = 0;
  async function venue({ method }) {
    if (method !== 'POST') return;
    maxInFlight = Math.max(maxInFlight, ++inFlight);
    for (let turn = 0; turn < 5; turn++) await setImmediate();
    inFlight--;
  }
  const { read, requests } = await open({}, { venue });
  const names = ['equity', 'balances', 'positions', 'openOrders', 'fills', 'tickers'];
  const answers = await Promise.all([...names.map((name) => read(name)), read('ledger', span())]);
  expect(answers.filter(({ complete, count }) => !complete || count === 0)).toEqual([]);
  expect(await read('keyPermissions')).toMatchObject({ canTrade: false, canWithdraw: false });
  expect(maxInFlight).toBe(1);
  const posts = requests.filter(({ method }) => method !== 'GET');
  expect(
    [...new Set(posts.map(({ path, body }) => `${path} ${[...new URLSearchParams(body).keys()]}`))].sort(),
  ).toEqual([
    '/0/private/BalanceEx nonce',
    '/0/private/GetApiKeyInfo nonce',
    '/0/private/Ledgers nonce,start,end,ofs',
    '/0/private/OpenOrders nonce',
    '/0/private/OpenPositions nonce,docalcs',
    '/0/private/TradesHistory nonce,start,end,ofs',
  ]);
  const publicReads = requests.filter(({ path }) => /public|instruments|tickers/.test(path));
  expect(publicReads.filter(({ headers }) => headers.apikey || headers['api-key'])).toEqual([]);
});

test('a retry is signed with a new nonce', async () => {
  let tries = 0;
  const { read, sentTo } = await open({ BalanceEx: () => (tries++ ? undefined : { error: ['EService:Busy'] }) });
  expect(await read('balances')).toMatchObject({ complete: true });
  expect(new Set(sentTo('BalanceEx').map(({ body }) => body)).size).toBe(2);
});

test('either key can give a permission, and the key that a reply echoes is not shown', async () => {
  const check = (_fields, { headers }) => ({
    apiKey: headers.apikey,
    permissions: { general: 'FULL_ACCESS', transfer: 'SOMETHING_NEW' },
  });
  const { read, environment } = await open({ check });
  const answer = await read('keyPermissions');
  expect(answer).toMatchObject({ canTrade: true, canWithdraw: null });
  expect(JSON.stringify(answer)).not.toContain(environment.KRAKEN_FUTURES_API_KEY);
});

test('echoed keys and signatures are redacted from both services', async () => {
  const { failure } = await open({
    BalanceEx: (_fields, { headers }) => ({ error: [`EAPI:Invalid key ${headers['api-key']} ${headers['api-sign']}`] }),
    accounts: (_fields, { headers }) => ({ result: 'error', error: `${headers.apikey} ${headers.authent}` }),
  });
  const { message } = await failure('kraken_balances', { args: {} });
  expect(message).toContain('"EAPI:Invalid key [redacted] [redacted]"');
  expect(message).toContain('"[redacted] [redacted]"');
});

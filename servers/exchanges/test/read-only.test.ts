import { fillExample } from '@marketglass/testing/examples';
import { expect, test } from 'vitest';
import { ACCOUNTS, open, server } from './support.ts';

/** Written apart from the allow-lists, from each venue's own list of routes that change something. */
const KRAKEN_WRITES =
  /^\/0\/private\/(Add|Amend|Edit|Cancel|Withdraw$|WithdrawCancel|WalletTransfer|AccountTransfer|Create|Earn\/(De)?[Aa]llocate$)/;
const BINANCE_POST_READS = ['/sapi/v1/asset/get-funding-asset'];
const CREDENTIAL = /sign$|signature|authent|authorization|key$|passphrase|request-api/i;

function couldWrite({ method, origin, path, body }) {
  if (method === 'GET') return body !== '' || /(send|cancel|edit|batch)order/i.test(path);
  if (method !== 'POST') return true;
  if (origin.includes('hyperliquid')) return path !== '/info' || 'action' in JSON.parse(body);
  if (origin === 'https://api.kraken.com') return KRAKEN_WRITES.test(path);
  return !BINANCE_POST_READS.includes(path);
}

function credentialsIn({ headers, query, body }) {
  const fields = [...Object.entries(headers), ...Object.entries(query), ...new URLSearchParams(body)];
  return fields.filter(([name]) => CREDENTIAL.test(name)).map(([, value]) => value.split(' ').at(-1));
}

const PUBLIC_TOOL = /markets|tickers|book|get_trades|candles|funding|interest|backtest|sweep/;

test('no tool sends anything that could trade, and public tools send no key', async () => {
  const { call, requests } = await open();
  const earlier = [];
  for (const { name, example } of server.tools) {
    const before = requests.length;
    earlier.push(await call(name, fillExample(example, earlier)));
    if (PUBLIC_TOOL.test(name)) expect(requests.slice(before).flatMap(credentialsIn), name).toEqual([]);
  }
  expect(ACCOUNTS.filter((account) => !requests.some(({ origin }) => origin.includes(account)))).toEqual([]);
  expect(requests.filter(couldWrite)).toEqual([]);
});

/** One refusal that each venue reads as its own, with all of the request in the message. */
function echoOf({ headers, query, body }) {
  const echo = [...credentialsIn({ headers, query, body }), body].join(' ');
  return { code: '-9', retCode: 9, result: 'error', msg: echo, retMsg: echo, message: echo, error: [echo] };
}

test.each([200, 401])('no account tool shows a key or signature that is echoed with status %i', async (status) => {
  const venue = (request) =>
    credentialsIn(request).length > 0 ? Response.json(echoOf(request), { status }) : undefined;
  const { raw, requests, environment } = await open({ venue });
  let shown = '';
  for (const { name } of server.tools.filter((tool) => 'accounts' in tool.input.shape)) {
    shown += JSON.stringify(await raw(name));
  }
  const keys = server.variables.flatMap(({ name, secret }) => (secret && environment[name]) || []);
  expect(shown).toContain('[redacted]');
  expect([...keys, ...requests.flatMap(credentialsIn)].filter((secret) => shown.includes(secret))).toEqual([]);
});

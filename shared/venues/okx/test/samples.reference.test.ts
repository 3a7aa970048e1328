import { readdirSync, readFileSync } from 'node:fs';
import { DAY } from '@marketglass/core/time';
import { referencePath } from '@marketglass/testing/reference';
import { expect, test } from 'vitest';
import { connectOkx } from './setup.ts';

const FOLDER = referencePath('exchanges', 'okx');
const sample = (name) => JSON.parse(readFileSync(`${FOLDER}/${name}.json`, 'utf8'));
const FILES = readdirSync(FOLDER).map((file) => file.replace('.json', ''));
const PRICES = { 'BTC-USDT': 50_000, 'ETH-USDT': 2000 };
const ALL_TIME = { start: '2020-01-01' };

function fileFor({ path, query }) {
  const stem = path.replace('/api/v5/', '').replaceAll('/', '-');
  return [`${stem}.${query.instType ?? query.ordType?.split(',')[0]}`, stem].find((name) => FILES.includes(name));
}

function dailyBars({ instId, before, after }) {
  const start = Number(before) + 1;
  const bar = (_, index) => [start + index * DAY, ...Array(4).fill(PRICES[instId]), 1, 1, 1, 1];
  return Array.from({ length: (after - start) / DAY }, bar);
}

/** The samples hold no prices, so these are fixed ones. */
function publicRows({ path, query }) {
  if (path.endsWith('underlying')) return [['BTC-USD']];
  if (path.endsWith('candles')) return dailyBars(query);
  const isSpotTickers = path.endsWith('tickers') && query.instType === 'SPOT';
  return isSpotTickers ? Object.entries(PRICES).map(([instId, last]) => ({ instId, last })) : [];
}

function connectSamples() {
  const venue = (request) => {
    const file = fileFor(request);
    return Response.json(file ? sample(file) : { ...sample('empty')['*'], data: publicRows(request) });
  };
  return connectOkx({}, { venue });
}

test('net worth is as worked by hand', async () => {
  const { call } = await connectSamples();
  const { items, complete } = (await call('okx_get_equity')).answer;
  expect(complete).toBe(true);
  expect(items.map(({ wallet, asset, quantity, isValueOnly }) => [wallet, asset, quantity, isValueOnly])).toEqual([
    // 4850.435693622894 of cash, less 7.5456 of unrealized loss.
    ['trading', 'USDT', 4842.890093622894, undefined],
    ['bots', 'USDT', 150, undefined],
    ['funding', 'ETH', 37.11827078, undefined],
    ['earn', 'USDT', expect.closeTo(11.0010737453, 9), undefined],
    // Earn is worth 1122.73, of which the savings are 11.0010737453.
    ['earn_other', 'USDT', expect.closeTo(1111.7289262547, 9), true],
    ['classic', 'USDT', 124.6, true],
  ]);
  // 4992.890093622894 + 1122.73 + 124.6 + 37.11827078 × 2000
  expect((await call('okx_get_portfolio', { currency: 'USDT' })).net_worth).toBe(80_476.76);
});

test('net profit is as worked by hand', async () => {
  const { list, call } = await connectSamples();
  const { rows } = await list('ledger', 'entries', ALL_TIME);
  expect(rows.map(({ type, asset, amount }) => [type, asset, amount]).sort()).toEqual([
    ['deposit', 'BTC', 2],
    ['fee', 'USDT', -0.000021955779],
    ['funding', 'ETH', 0.000014875271224],
    ['trade', 'USDT', expect.closeTo(-664.26795866, 9)],
    ['trade', 'USDT', 0.021955779],
  ]);
  // Funding of 0.000014875271224 ETH × 2000 = 0.029750542, less a fee of 0.000021956. The deposit is 2 BTC × 50,000.
  const totals = { realized_pnl: 0, funding_paid: -0.02975054, net_pnl: 0.02972859, deposits: 100_000 };
  expect(await call('okx_get_pnl', { ...ALL_TIME, currency: 'USDT' })).toMatchObject(totals);
});

test('positions, orders, fills and the key are read right', async () => {
  const { list, call } = await connectSamples();
  const positions = await list('positions', 'positions');
  expect(positions.rows.toSorted((a, b) => a.value - b.value)).toMatchObject([
    // One contract of 10 USD, at a mark of 2353.849.
    { symbol: 'ETH-USD-210430', side: 'long', quantity: expect.closeTo(0.00424836, 8), value: 10, currency: 'ETH' },
    { symbol: 'BTC-USDT-SWAP', side: 'long', quantity: 0.01, unrealized_pnl: expect.closeTo(0.01086084, 7) },
  ]);
  const orders = await list('open_orders', 'orders');
  expect(orders.rows.map((row) => [row.id, row.type, row.quantity, row.price, row.trigger_price]).sort()).toEqual([
    ['301835739059335168', 'limit', 1, 59_200, null],
    ['431375349042380800', 'stop_limit', 0.01, 50_000, 50_000],
    ['431375349042380801', 'stop_market', 0.01, null, 30_000],
    ['681096944655273984', 'stop_market', 10, null, 100],
  ]);
  expect([positions.complete, orders.complete]).toEqual([true, true]);
  expect((await list('fills', 'fills', ALL_TIME)).rows).toMatchObject([
    { symbol: 'BTC-USDT', side: 'buy', price: 51_858, quantity: 0.00192834, fee: 0.00000192834, fee_currency: 'BTC' },
  ]);
  expect((await call('okx_get_key')).answer).toEqual({ canTrade: true, canWithdraw: true });
  const readOnly = await connectOkx({ 'account/config': sample('account-config.read-only').data });
  expect((await readOnly.call('okx_get_key')).answer).toEqual({ canTrade: false, canWithdraw: false });
});

test('each sample error has its code', async () => {
  const codes = [];
  for (const { http, body } of sample('errors')) {
    const { failure } = await connectOkx({ 'account/config': () => Response.json(body, { status: http }) });
    codes.push((await failure('okx_get_key')).code);
  }
  expect(codes).toEqual(['permission', 'auth', 'auth', 'auth', 'permission', 'rate_limited', 'rate_limited']);
});

/** Each leaf as "path: type". */
function leavesOf(value, path = '') {
  if (typeof value !== 'object') return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) =>
    leavesOf(inner, Array.isArray(value) ? path : `${path}.${key}`),
  );
}

test('the simulator sends only keys and types that the samples have', async () => {
  const checked = new Set();
  const unknown = [];
  async function venue(request, simulated) {
    const file = fileFor({
      ...request,
      query: { ...request.query, ...(/fills/.test(request.path) && { instType: 'SPOT' }) },
    });
    if (!file) return undefined;
    const reply = await (await simulated()).json();
    const known = leavesOf(sample(file));
    unknown.push(...leavesOf(reply).flatMap((leaf) => (known.includes(leaf) ? [] : [`${file} ${leaf}`])));
    if (reply.data.length > 0) checked.add(file);
    return Response.json(reply);
  }
  const { call } = await connectOkx({}, { venue });
  for (const tool of ['portfolio', 'ledger', 'fills', 'key']) await call(`okx_get_${tool}`);
  expect(unknown).toEqual([]);
  expect(checked.size).toBe(14);
});

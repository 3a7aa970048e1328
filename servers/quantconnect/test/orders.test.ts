import { createHash } from 'node:crypto';
import { records } from '@marketglass/testing/results';
import { simulateRun } from '@marketglass/venue-quantconnect/simulator';
import { BACKTEST_EXAMPLE, DEMO_LARGE, DEMO_RUNNING } from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, test } from 'vitest';
import { NO_KEYS, ok, order, quantconnect, SPY, sent } from './support.ts';

const ORDERS = 'backtests/orders/read';
const { orders: ALL } = simulateRun({ id: 'run', orders: 250, takeProfitPercent: 2 });

/** A finished backtest whose orders route is `serve`. */
const serving = (serve, statistics = { 'Sharpe Ratio': '1' }) =>
  quantconnect({
    venue: ({ path, body }) =>
      ok(path.endsWith(ORDERS) ? serve(JSON.parse(body)) : { backtest: { completed: true, statistics } }),
  });

async function allIds(call) {
  const ids = [];
  let cursor;
  do {
    const page = await call('read_backtest_orders', { ...BACKTEST_EXAMPLE, cursor });
    expect(page).toMatchObject({ total: 250, complete: true });
    ids.push(...records(page.orders).map(({ id }) => Number(id)));
    cursor = page.next_cursor;
  } while (cursor);
  return ids;
}

test('a request is signed as QuantConnect documents it', async () => {
  const { call, requests, environment } = await quantconnect();
  const page = await call('read_backtest_orders', BACKTEST_EXAMPLE);
  const { method, origin, headers, body } = requests.at(-1);
  const digest = createHash('sha256')
    .update(`${environment.QUANTCONNECT_API_TOKEN}:${headers.timestamp}`)
    .digest('hex');
  expect([method, origin, headers.authorization, JSON.parse(body)]).toEqual([
    'POST',
    'https://www.quantconnect.com',
    `Basic ${btoa(`${environment.QUANTCONNECT_USER_ID}:${digest}`)}`,
    { projectId: BACKTEST_EXAMPLE.project_id, backtestId: BACKTEST_EXAMPLE.backtest_id, start: 0, end: 100 },
  ]);
  expect([page.orders.rows.length, page.total]).toEqual([100, 640]);
  expect(JSON.stringify(page).length).toBeLessThanOrEqual(16_000);
});

const READINGS = [0, 1].flatMap((extra) => ['total', 'page', 'absent'].map((length) => [extra, length]));

test.each(READINGS)('every order comes once when end takes in %i more and length is %s', async (extra, length) => {
  const { call } = await serving(({ start, end }) => {
    const orders = ALL.slice(start, end + extra);
    return { orders, length: { total: 250, page: orders.length }[length] };
  });
  expect(await allIds(call)).toEqual(ALL.map(({ id }) => id));
});

test('a venue that sends fewer rows than asked is followed by the rows received', async () => {
  const { call } = await serving(({ start, end }) => ({
    orders: ALL.slice(start, Math.min(end, start + 99)),
    length: 250,
  }));
  expect(await allIds(call)).toHaveLength(250);
});

test('loading and an empty first page are waited out, with progress', async () => {
  const early = [
    { status: 'loading', progress: 0.2 },
    { orders: [], length: 0 },
  ];
  const { client } = await serving(
    ({ start, end }) => early.shift() ?? { orders: ALL.slice(start, end), length: 250 },
    { 'Total Orders': '250' },
  );
  const reports = [];
  const result = await client.callTool(
    { name: 'read_backtest_orders', arguments: BACKTEST_EXAMPLE },
    { onprogress: (report) => reports.push(report) },
  );
  expect([result.structuredContent.total, reports.length]).toEqual([250, 2]);
});

test('loading for ever is not_ready, never zero orders', async () => {
  const { failure, requests } = await serving(() => ({ status: 'loading' }));
  expect(await failure('read_backtest_orders', BACKTEST_EXAMPLE)).toMatchObject({ code: 'not_ready', retryable: true });
  expect(sent(requests, ORDERS)).toHaveLength(15);
});

test('no orders is whole only when the statistics confirm it', async () => {
  const none = () => ({ orders: [], length: 0 });
  expect(
    await (await serving(none, { 'Total Orders': '0' })).call('read_backtest_orders', BACKTEST_EXAMPLE),
  ).toMatchObject({
    total: 0,
    complete: true,
  });
  expect(await (await serving(none)).call('read_backtest_orders', BACKTEST_EXAMPLE)).toMatchObject({ complete: false });
});

test('orders that never come, or a repeated page, are not passed over', async () => {
  const short = await serving(({ start, end }) => ({ orders: ALL.slice(start, Math.min(end, 120)), length: 250 }));
  expect((await short.call('analyze_backtest_orders', BACKTEST_EXAMPLE)).warnings[0]).toMatch(
    /did not send 130 of the 250/,
  );
  const stuck = await serving(() => ({ orders: ALL.slice(0, 100), length: 250 }));
  expect((await stuck.failure('analyze_backtest_orders', BACKTEST_EXAMPLE)).code).toBe('bad_reply');
});

test('the first page of 10,000 orders takes one page from the venue, and takes it once', async () => {
  const { call, requests } = await quantconnect();
  const args = { ...BACKTEST_EXAMPLE, backtest_id: DEMO_LARGE };
  expect(await call('read_backtest_orders', args)).toMatchObject({ total: 10_000, next_cursor: expect.any(String) });
  await call('read_backtest_orders', { ...args, limit: 10 });
  expect(
    sent(requests, ORDERS).map(({ start }) => start),
    'the first is answered "loading"',
  ).toEqual([0, 0]);
});

test('a running backtest is incomplete', async () => {
  const page = await (await quantconnect()).call('read_backtest_orders', {
    ...BACKTEST_EXAMPLE,
    backtest_id: DEMO_RUNNING,
  });
  expect(page).toMatchObject({ complete: false, warnings: [expect.stringMatching(/still in progress/)] });
});

test.each([
  [{ model: { projectId: 1, backtestId: 'b', start: 200, end: 300 } }],
  [{ model: '{"projectId":1,"backtestId":"b","start":200,"end":300}' }],
  [{ project_id: '1', backtest_id: 'b', start: 200 }],
])("the official server's form %j gives the last 50 of 250", async (args) => {
  const { call } = await serving(({ start, end }) => ({ orders: ALL.slice(start, end), length: 250 }));
  const { orders, total, next_cursor } = await call('read_backtest_orders', args);
  expect([orders.rows.length, orders.rows[0][0], total, next_cursor]).toEqual([50, '201', 250, undefined]);
});

test('filters count every match, and a rejection has its reason', async () => {
  const { call } = await serving(({ start, end }) => ({ orders: ALL.slice(start, end), length: 250 }));
  const rejected = await call('read_backtest_orders', { ...BACKTEST_EXAMPLE, status: 'Invalid', limit: 1 });
  expect(rejected.total).toBe(ALL.filter(({ status }) => status === 7).length);
  expect(records(rejected.orders)).toMatchObject([
    { status: 'rejected', message: expect.stringMatching(/Insufficient buying power/) },
  ]);
  const sells = await call('read_backtest_orders', {
    ...BACKTEST_EXAMPLE,
    symbol: 'spy',
    side: 'sell',
    type: 'Market',
    from: '2022-02-01',
    to: '2022-06',
  });
  const expected = ALL.filter(
    ({ symbol, quantity, time }) => symbol.value === 'SPY' && quantity < 0 && time > '2022-02' && time < '2022-07',
  );
  expect(records(sells.orders).map(({ id }) => Number(id))).toEqual(expected.map(({ id }) => id));
});

test('enums are words, fees come from events, and new fields, unknown codes and [] fail nothing', async () => {
  const orders = [
    order(
      1,
      { ...SPY, securityType: 10 },
      [
        [-3, 10, 0.1],
        [-1, 12, 0.2],
      ],
      { type: 3, limitPrice: 9, stopPrice: 9.5, novel: { a: 1 } },
    ),
    order(2, { ...SPY, securityType: 99 }, [], {
      type: 42,
      status: 77,
      quantity: 1,
      orderSubmissionData: [],
      groupOrderManager: [],
    }),
  ];
  const { call } = await serving(() => ({ orders, length: 2, novel: true }));
  expect(records((await call('read_backtest_orders', BACKTEST_EXAMPLE)).orders)).toMatchObject([
    {
      id: '1',
      market: 'index_option',
      side: 'sell',
      type: 'stop_limit',
      status: 'filled',
      price: 9,
      trigger_price: 9.5,
      average_price: 10.5,
      quantity: 4,
      filled: 4,
      fee: 0.3,
    },
    { market: 'unknown_99', type: 'unknown_42', status: 'unknown_77', fee: null },
  ]);
});

test('a wrong token is auth and is not retried; a missing one is named and sends nothing', async () => {
  const wrong = await quantconnect({ env: { QUANTCONNECT_API_TOKEN: 'another-token' } });
  expect([(await wrong.failure('read_backtest_orders', BACKTEST_EXAMPLE)).code, wrong.requests.length]).toEqual([
    'auth',
    1,
  ]);
  const none = await quantconnect({ env: NO_KEYS });
  expect(await none.failure('read_backtest_orders', BACKTEST_EXAMPLE)).toMatchObject({
    code: 'not_configured',
    message: expect.stringContaining('QUANTCONNECT_API_TOKEN'),
  });
  expect(none.requests).toEqual([]);
});

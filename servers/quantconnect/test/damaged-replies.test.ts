// A reply of the API that lacks a part gives an error or a null. It never gives another figure, and is never kept.
import { records } from '@marketglass/testing/results';
import { BACKTEST_EXAMPLE, DEMO_VARIANT, PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ok, order, quantconnect, SPY, sent } from './support.ts';

const BOTH = { backtests: [BACKTEST_EXAMPLE, { ...BACKTEST_EXAMPLE, backtest_id: DEMO_VARIANT }] };
const LIVE = { ...PROJECT_EXAMPLE, live: true };
const FIGURES = { gross_pnl: 9316.92, total_fees: 603, closed_trades: 299, complete: true };

/** The simulated venue, whose first real answer on `route` is changed by `damage`. */
function damagedOnce(route, damage) {
  let isDamaged = false;
  return quantconnect({
    async venue({ path }, simulated) {
      if (isDamaged || !path.endsWith(route)) return undefined;
      const body = await (await simulated()).json();
      isDamaged = body.status !== 'loading';
      if (isDamaged) damage(body);
      return Response.json(body);
    },
  });
}

const without = (field, partOf) => (body) => delete partOf(body)[field];
const sale = ({ orders }) => orders.find(({ tag }) => tag === 'time exit');
const rejected = ({ orders }) => orders.find(({ status }) => status === 7);
const firstTrade = ({ backtest }) => backtest.totalPerformance.closedTrades[0];

test.each([
  ['analyze_backtest_orders', BACKTEST_EXAMPLE],
  ['read_backtest_trades', BACKTEST_EXAMPLE],
  ['read_backtest_holdings', BACKTEST_EXAMPLE],
  ['compare_backtests', BOTH],
])('%s fails without the summary, before it asks for any order', async (tool, args) => {
  const { call, failure, requests } = await damagedOnce('backtests/read', (body) => delete body.backtest);
  expect((await failure(tool, args)).code).toBe('bad_reply');
  expect(requests.map(({ path }) => path)).toEqual(['/api/v2/backtests/read']);
  expect((await call(tool, args)).complete).toBe(true);
});

test('the orders are still listed without the summary', async () => {
  const { call } = await damagedOnce('backtests/read', (body) => delete body.backtest);
  const { total, complete, warnings } = await call('read_backtest_orders', BACKTEST_EXAMPLE);
  expect([total, complete, warnings[0]]).toEqual([640, false, expect.stringMatching(/has finished is unknown/)]);
});

test.each([
  ['symbol.id is missing', without('id', (body) => sale(body).symbol)],
  ['symbol.value is missing', without('value', (body) => sale(body).symbol)],
  ['tag is missing', without('tag', sale)],
  ['events is missing', without('events', sale)],
  ['events is missing', (body) => sale(body).events.splice(0)],
  ['orderSubmissionData is missing', without('orderSubmissionData', sale)],
  ['bidPrice is missing', without('bidPrice', (body) => sale(body).orderSubmissionData)],
  ['limitPrice is missing', without('limitPrice', ({ orders }) => orders.find(({ type }) => type === 1))],
  ['orderFeeAmount is missing', without('orderFeeAmount', (body) => sale(body).events[1])],
  ['orderFeeCurrency is missing', without('orderFeeCurrency', (body) => sale(body).events[1])],
  ["an event's message is missing", without('message', (body) => rejected(body).events[1])],
  ['groupOrderManager.id is missing', (body) => Object.assign(sale(body), { type: 8 })],
  ...['type', 'status', 'securityType'].map((field) => [
    `${field} is neither a number nor a name`,
    (body) => Object.assign(sale(body), { [field]: '?' }),
  ]),
])('a page of orders in which %s is refused, and asked for again', async (fault, damage) => {
  const { call, failure, requests } = await damagedOnce('backtests/orders/read', damage);
  expect(await failure('analyze_backtest_orders', BACKTEST_EXAMPLE)).toMatchObject({
    code: 'bad_reply',
    message: expect.stringContaining(fault),
  });
  requests.length = 0;
  expect(await call('analyze_backtest_orders', BACKTEST_EXAMPLE)).toMatchObject(FIGURES);
  expect(sent(requests, 'backtests/orders/read')[0].start).toBe(0);
});

test('what LEAN itself leaves out of an order is no damage', async () => {
  const quote = { orderSubmissionData: { bidPrice: 99, askPrice: 100, lastPrice: 100 } };
  const orders = [
    order(1, SPY, [[1, 100, 2]], { ...quote, tag: 'entry' }),
    // An old LEAN writes no empty tag, and a forced sale has no quote and no fee.
    order(2, SPY, [[-1, 110]], { orderSubmissionData: null }),
    order(3, SPY, [], { ...quote, quantity: 1, status: 0, tag: null }),
  ];
  const { call } = await quantconnect({ venue: () => ok({ backtest: { completed: true }, orders, length: 3 }) });
  const analysis = await call('analyze_backtest_orders', BACKTEST_EXAMPLE);
  expect(analysis).toMatchObject({ total_orders: 3, gross_pnl: 10, total_fees: 2, complete: true });
});

test("a live order's fee is not read as 0 when only its currency came", async () => {
  const damage = without('orderFeeAmount', (body) => sale(body).events[1]);
  const { failure } = await damagedOnce('live/orders/read', damage);
  expect((await failure('read_live_orders', PROJECT_EXAMPLE)).message).toContain('orderFeeAmount is missing');
});

test("a closed trade that lacks its security's id is refused", async () => {
  const damage = without('id', (body) => firstTrade(body).symbols[0]);
  const { call, failure } = await damagedOnce('backtests/read', damage);
  const { message } = await failure('analyze_backtest_orders', BACKTEST_EXAMPLE);
  expect(message).toContain('in closed trade 1, symbol.id is missing');
  expect(await call('analyze_backtest_orders', BACKTEST_EXAMPLE)).toMatchObject(FIGURES);
});

test.each([
  ['nothing', () => {}, 1],
  ['its parameters', without('parameterSet', ({ backtest }) => backtest), 2],
  ['its closed trades', without('closedTrades', ({ backtest }) => backtest.totalPerformance), 2],
  ["a trade's excursion", without('mae', firstTrade), 2],
])('a summary that lacks %s is kept only if it is whole', async (_, damage, reads) => {
  const { call, requests } = await damagedOnce('backtests/read', damage);
  await call('read_backtest', BACKTEST_EXAMPLE);
  const now = performance.now.bind(performance);
  const later = vi.spyOn(performance, 'now').mockImplementation(() => now() + 3000);
  onTestFinished(() => later.mockRestore());
  expect((await call('read_backtest', BACKTEST_EXAMPLE)).parameters).toMatchObject({ take_profit_percent: '2' });
  expect(sent(requests, 'backtests/read').length).toBe(reads);
});

test('a summary that names no charts, and has a garbled flag, loses nothing', async () => {
  const { call } = await damagedOnce('backtests/read', ({ backtest }) =>
    Object.assign(backtest, { charts: undefined, completed: {} }),
  );
  const { returns, complete } = await call('compare_backtests', BOTH);
  expect([records(returns).map(({ end_equity }) => end_equity), complete]).toEqual([[108_566.8, 105_959.75], true]);
});

test("an equity curve that cannot be read fails a comparison, and makes a period's result null", async () => {
  const lostChart = () => damagedOnce('backtests/chart/read', (body) => delete body.chart);
  expect((await (await lostChart()).failure('compare_backtests', BOTH)).code).toBe('bad_reply');
  const june = await (await lostChart()).call('analyze_backtest_orders', { ...BACKTEST_EXAMPLE, from: '2022-06' });
  expect(june).toMatchObject({ equity_change: null, complete: false });
  expect(june.warnings[0]).toMatch(/^equity_change and return_pct are null, since the equity curve could not be read/);
});

test("a crashed run's error is given without its curve, and a warning names its end", async () => {
  const backtest = { status: 'Runtime Error', error: 'Boom', charts: { 'Strategy Equity': {} } };
  const { call } = await quantconnect({ venue: () => ok({ backtest }) });
  const read = await call('read_backtest', BACKTEST_EXAMPLE);
  expect(read).toMatchObject({ error: 'Boom', end: null, complete: false });
  expect(read.warnings.join()).toContain('end is null, since the equity curve could not be read (bad_reply)');
});

test.each([
  [
    'backtests/read',
    without('name', ({ backtest }) => backtest),
    BACKTEST_EXAMPLE,
    `backtest ${BACKTEST_EXAMPLE.backtest_id}`,
  ],
  ['live/read', without('projectName', (body) => body), LIVE, `live project ${LIVE.project_id}`],
])('a report makes up no name when %s gives none', async (route, damage, args, id) => {
  const { call } = await damagedOnce(route, damage);
  expect(await call('read_backtest_performance', args)).toMatchObject({
    name: null,
    picture: { title: `unknown name, ${id}` },
  });
});

test.each([
  ['parameterSet', 'parameters'],
  ['statistics', 'statistics'],
])('a comparison with a live run says that a backtest came without %s', async (field, part) => {
  const { call } = await damagedOnce(
    'backtests/read',
    without(field, ({ backtest }) => backtest),
  );
  const { complete, warnings } = await call('compare_backtests', { backtests: [LIVE, BACKTEST_EXAMPLE] });
  expect(complete).toBe(false);
  expect(warnings.filter((warning) => warning.includes('did not send'))).toEqual([
    `b: Its ${part} are missing, since QuantConnect did not send them.`,
  ]);
});

import { readFileSync } from 'node:fs';
import { connectInProcess } from '@marketglass/testing/in-process';
import { callsOn, records } from '@marketglass/testing/results';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, onTestFinished, test, vi } from 'vitest';
import server from '../src/main.ts';
import { ok, order, quantconnect, SPY, sent, withFiles } from './support.ts';

const USDJPY = { value: 'USDJPY', id: 'USDJPY 8G', securityType: 4 };
const PUT = { value: 'SPY   240119P00470000', id: 'SPY 32DXB05B77PLY|SPY R735QTJ8XC9X', securityType: 2 };
const SPX_CALL = { value: 'SPX   240119C04700000', id: 'SPX 32|SPX 31', securityType: 10 };
const YEN = { priceCurrency: 'JPY' };

const analyse = async (result) =>
  (await withFiles({ 'run.json': result })).call('analyze_backtest_orders', { path: 'run.json' });

const equityChart = (...points) => ({
  series: { Equity: { unit: '$', values: points.map(([date, y]) => ({ x: Date.parse(date) / 1000, y })) } },
});

/** LEAN's closed trades, each given as its security, the order that closed it, its quantity and its profit. */
const performance = (...trades) => ({
  tradeStatistics: { totalProfitLoss: trades.reduce((total, trade) => total + trade[3], 0) },
  closedTrades: trades.map(([symbol, exit, quantity, profitLoss]) => ({
    symbol,
    exitTime: exit.time,
    quantity,
    profitLoss,
  })),
});

/** The same result from a file and from the API. */
async function analyseBoth({ orders, ...result }) {
  const { call, requests } = await quantconnect({
    venue({ path }) {
      if (path.endsWith('orders/read')) return ok({ orders, length: orders.length });
      if (path.endsWith('chart/read')) return ok({ chart: result.charts['Strategy Equity'] });
      return ok({ backtest: { completed: true, ...result } });
    },
  });
  return {
    local: await analyse({ orders, ...result }),
    cloud: await call('analyze_backtest_orders', BACKTEST_EXAMPLE),
    requests,
  };
}

const sale = order(2, SPY, [[-1, 110, 1]]);
/** One share is sold for a gain of 10, and the other nine fall by 50 each. */
const LOSER = {
  orders: [order(1, SPY, [[10, 100, 1]]), sale],
  statistics: { 'Net Profit': '-4.420%', 'Total Fees': '$2.00' },
  runtimeStatistics: { Equity: '$9,558.00', Unrealized: '$-451.00' },
  totalPerformance: performance([SPY, sale, 1, 10]),
  charts: { 'Strategy Equity': equityChart(['2024-01-01', 10_000], ['2024-03-01', 9558]) },
};

test.each([
  ['states where equity started', { 'Start Equity': '10000', 'End Equity': '9558' }, 0],
  ['has only a curve', {}, 1],
])('a losing run whose closed trades gained leads with its loss, when it %s', async (_, stated, charts) => {
  const { local, cloud, requests } = await analyseBoth({ ...LOSER, statistics: { ...LOSER.statistics, ...stated } });
  for (const analysis of [local, cloud]) {
    expect(Object.entries(analysis).slice(1, 8)).toEqual([
      ['equity_change', -442],
      ['return_pct', -4.42],
      ['account_gross_pnl', 10],
      ['account_fees', 2],
      ['open_pnl', -451],
      ['other_pnl', 1],
      ['account_currency', 'USD'],
    ]);
  }
  expect(sent(requests, 'backtests/chart/read')).toHaveLength(charts);
});

test('a curve that lacks its start gives no change in equity', async () => {
  const charts = { 'Strategy Equity': equityChart(['2024-02-01', 9800], ['2024-03-01', 9558]) };
  expect(await analyse({ ...LOSER, charts })).toMatchObject({ equity_change: null, return_pct: -4.42 });
});

test("profit in yen is also given in the account's currency, from LEAN's closed trades", async () => {
  const orders = [order(1, USDJPY, [[1000, 150]], YEN), order(2, USDJPY, [[-1000, 153]], YEN)];
  const totalPerformance = performance([USDJPY, orders[1], 1000, 15.5]);
  const { local, cloud } = await analyseBoth({ orders, statistics: { 'Total Fees': '₤0.00' }, totalPerformance });
  const figures = { gross_pnl: 3000, currency: 'JPY', account_gross_pnl: 15.5, account_currency: 'GBP' };
  expect([local, cloud]).toMatchObject([figures, figures]);
});

test.each([
  ['at 100 times the loss', -100_000, -800],
  ['rightly', -1000, -800],
  ['at an amount that nothing explains', -7000, null],
])('account_gross_pnl, when LEAN shows an assignment %s', async (_, reported, expected) => {
  const assignment = order(3, PUT, [[1, 0]], { type: 6, price: 470, events: undefined });
  const analysis = await analyse({
    orders: [order(1, SPY, [[-100, 460]]), order(2, PUT, [[-1, 2]]), assignment],
    statistics: {},
    totalPerformance: performance([PUT, assignment, 1, 200], [SPY, assignment, 100, reported]),
  });
  expect(analysis).toMatchObject({ gross_pnl: -800, account_gross_pnl: expected });
});

test.each([
  ['Automatic Exercise. Underlying: 4839.81. Profit: +8981.00', 8981, 1],
  [null, null, null],
])(
  "an index option's cash settlement, which LEAN's trades leave out, with the message %j",
  async (message, pnl, wins) => {
    const exercise = order(2, SPX_CALL, [[-1, 0]], { type: 6, price: 4700 });
    exercise.events[0].message = message;
    const orders = [order(1, SPX_CALL, [[1, 50]]), exercise];
    const analysis = await analyse({
      orders,
      statistics: {},
      totalPerformance: performance([SPX_CALL, exercise, 1, -5000]),
    });
    expect(analysis).toMatchObject({
      gross_pnl: pnl,
      account_gross_pnl: pnl,
      winning_trades: wins,
      unsettled_trades: Number(wins === null),
      volume: 5000,
    });
    expect([analysis.complete, analysis.warnings]).toEqual([pnl !== null, [expect.stringMatching(/cash settlement/)]]);
  },
);

test('mean slippage is weighted by value, and the spread is a cost of its own', async () => {
  const quote = { orderSubmissionData: { bidPrice: 99.9, askPrice: 100 } };
  const { slippage } = await analyse([order(1, SPY, [[1, 101]], quote), order(2, SPY, [[99, 100]], quote)]);
  expect(records(slippage)).toEqual([
    { type: 'market', fills: 2, mean_bps: 1, cost: 1, spread_bps: 5, spread_cost: 5 },
  ]);
});

test('a tag is shown as a tag, and never as the reason for a rejection', async () => {
  const rejected = (id, tag) => order(id, SPY, [], { status: 7, quantity: 1, tag });
  const { rejections } = await analyse([rejected(1, 'RSI entry'), rejected(2, 'Hedge')]);
  expect(records(rejections)).toEqual([
    { reason: 'Not recorded in this source', orders: 2, first_order_id: '1', first_order_tag: 'RSI entry' },
  ]);
});

test("compare_backtests gives each run's real dates and its currency", async () => {
  const planned = { startDate: '2024-01-01T00:00:00Z', endDate: '2028-12-31T23:59:59Z' };
  const crashed = {
    ...LOSER,
    state: { Status: 'RuntimeError', RuntimeError: 'Key not found' },
    algorithmConfiguration: { ...planned, accountCurrency: 'EUR' },
  };
  const { call } = await withFiles({
    'a.json': { ...LOSER, charts: {}, algorithmConfiguration: planned },
    'b.json': crashed,
    'c.json': { ...crashed, charts: {} },
  });
  const { statistics } = await call('compare_backtests', { paths: ['a.json', 'b.json', 'c.json'] });
  expect(records(statistics).slice(0, 3)).toEqual([
    { statistic: 'Start', a: planned.startDate, b: planned.startDate, c: planned.startDate },
    { statistic: 'End', a: planned.endDate, b: '2024-03-01T00:00:00Z', c: null },
    { statistic: 'Account Currency', a: 'USD', b: 'EUR', c: 'EUR' },
  ]);
  expect((await call('read_backtest', { path: 'b.json' })).end).toBe('2024-03-01T00:00:00Z');
});

test("a cloud run's dates come from its equity curve", async () => {
  const { call, requests } = await quantconnect();
  const { statistics } = await call('compare_backtests', { backtests: [BACKTEST_EXAMPLE, BACKTEST_EXAMPLE] });
  const { points } = await call('read_backtest_chart', { ...BACKTEST_EXAMPLE, count: 2 });
  expect(
    records(statistics)
      .slice(0, 3)
      .map(({ a }) => a),
  ).toEqual([...records(points).map(({ time }) => time), 'USD']);
  expect(sent(requests, 'backtests/chart/read')[0]).toMatchObject({
    backtestId: BACKTEST_EXAMPLE.backtest_id,
    name: 'Strategy Equity',
  });
});

test("the simulated run's change in equity is its closed profit less fees plus open profit", async () => {
  const analysis = await (await quantconnect()).call('analyze_backtest_orders', BACKTEST_EXAMPLE);
  const { equity_change, gross_pnl, total_fees, open_pnl, other_pnl } = analysis;
  expect(equity_change).toBeCloseTo(gross_pnl - total_fees + open_pnl + other_pnl, 6);
  // What is left is the fee and the half-spread that closing each open position would cost.
  const closingCosts = records(analysis.open_positions).map(({ quantity }) => 1 + quantity * 0.01);
  expect(other_pnl).toBeCloseTo(
    closingCosts.reduce((total, cost) => total + cost),
    6,
  );
});

test('a finished backtest that Redis holds in format 1 opens whole, with no request', async () => {
  const entries = JSON.parse(readFileSync(new URL('fixtures/format-1-cache.json', import.meta.url), 'utf8'));
  const simulatedVenue = vi.fn();
  const { client, close } = await connectInProcess(server, {
    args: [],
    environment: { QUANTCONNECT_USER_ID: '1', QUANTCONNECT_API_TOKEN: 'a-token' },
    overrides: { sharedStore: { get: async (key) => entries[key] ?? null, set: async () => {} }, simulatedVenue },
  });
  onTestFinished(close);
  const analysis = await callsOn(client).call('analyze_backtest_orders', { project_id: 1, backtest_id: 'kept' });
  expect(analysis).toMatchObject({
    equity_change: 15.61,
    account_gross_pnl: 19.61,
    other_pnl: 0,
    total_orders: 3,
    gross_pnl: 3000,
    total_fees: 4,
    complete: true,
  });
  // These entries hold one side of each quote, so the spread is unknown and must not read as 0.
  expect(records(analysis.slippage)).toEqual([{ type: 'market', fills: 2, mean_bps: 0, cost: 0, currency: 'JPY' }]);
  expect(simulatedVenue).not.toHaveBeenCalled();
});

import { sum } from '@marketglass/core/decimal';
import { toZip } from '@marketglass/testing/packed-files';
import { records } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import { leanFilesOf, simulateRun } from '@marketglass/venue-quantconnect/simulator';
import { expect, test } from 'vitest';
import { order, quantconnect, SPY, withFiles } from './support.ts';

const seconds = (day, clock) => Date.parse(`2024-01-0${day}T${clock}Z`) / 1000;
const equity = (...values) => ({ 'Strategy Equity': { series: { Equity: { unit: '$', values } } } });
const byId = (...orders) => Object.fromEntries(orders.map(({ events: _, ...rest }) => [rest.id, rest]));
const portfolio = (quantity, amount) => ({
  holdings: { [SPY.id]: { q: quantity, a: 100, p: 110, v: 110 * quantity, u: 10 * quantity, up: 10 } },
  cash: { USD: { amount, conversionRate: 1, valueInAccountCurrency: amount } },
  accountCurrency: 'USD',
});
const state = (count) => ({ Status: 'Running', OrderCount: String(count) });
const trade = (day, quantity, profitLoss) => ({
  symbols: [SPY],
  direction: 0,
  entryTime: '2024-01-01T15:00:00Z',
  exitTime: `2024-01-0${day}T15:00:00Z`,
  entryPrice: 100,
  exitPrice: 110,
  quantity,
  profitLoss,
  totalFees: 1,
  mae: -7 * day,
  mfe: 99,
});

const bought = order(1, SPY, [[10, 100, 1]]);
const sold = order(2, SPY, [[-4, 110, 1]]);
const soldLater = order(3, SPY, [[-1, 110, 1]]);
const dayFile = (orders, charts, closedTrades = []) => ({
  ...portfolio(5, 549),
  orders: byId(...orders),
  charts,
  totalPerformance: { closedTrades },
});

/** The main file was last written before order 3 filled. */
const LIVE = {
  'L-7.json': {
    ...portfolio(6, 438),
    state: state(3),
    orders: byId(bought, sold, { ...soldLater, status: 1, price: 0, time: sold.time }),
    charts: equity([seconds(1, '00:00'), 1000], [seconds(2, '00:00'), 1010], [seconds(2, '12:00'), 1020]),
  },
  'L-7-2024-01-02_10minute.json': dayFile([sold], equity([seconds(2, '00:00'), 1010], [seconds(2, '15:00'), 1030]), [
    trade(2, 4, 40),
  ]),
  'L-7-2024-01-03_10minute.json': dayFile([soldLater], equity([seconds(3, '15:00'), 1040]), [trade(3, 1, 10)]),
  'L-7-2024-01-03_minute.json': dayFile([soldLater], equity([seconds(3, '15:00'), 1040], [seconds(3, '15:01'), 1041])),
  'L-7-2024-01-03-15_second_Strategy%20Equity.json': {
    holdings: portfolio(5, 549).holdings,
    orders: byId(soldLater),
    charts: equity([seconds(3, '15:00'), 1040], [seconds(3, '15:00:30'), 1039], [seconds(3, '15:01'), 1041]),
  },
  ...Object.fromEntries(
    [bought, sold, soldLater].map(({ id, events }) => [`L-7-2024-01-0${id}-order-events.json`, events]),
  ),
  'L-7-log.txt': '2024-01-01 10:00:00 Launched\n2024-01-02 10:00:00 Sold\n',
};
const without = (files, pattern) => Object.fromEntries(Object.entries(files).filter(([name]) => !pattern.test(name)));
const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, held]) => [`${folder}/${name}`, held]));
const BACKTEST = leanFilesOf(simulateRun({ id: '17', orders: 9, takeProfitPercent: 2 }));
const valuesOf = ({ points }) => records(points).map(({ value }) => value);

test('a live folder is one deployment, in which each order, fee and trade counts once', async () => {
  const { call } = await withFiles(LIVE);
  for (const path of [
    '.',
    'L-7.json',
    'L-7-2024-01-02_10minute.json',
    'L-7-2024-01-03-15_second_Strategy%20Equity.json',
  ]) {
    const analysis = await call('analyze_backtest_orders', { path });
    expect(analysis).toMatchObject({ total_orders: 3, by_status: { filled: 3 }, total_fees: 3, gross_pnl: 50 });
  }
  const orders = await call('read_live_orders', { path: '.' });
  expect([orders.complete, sum(records(orders.orders).map(({ fee }) => fee))]).toEqual([true, 3]);
  expect((await call('list_backtests', { path: '.' })).total).toBe(1);
  expect((await call('read_live_logs', { path: '.', query: 'sold' })).logs.rows).toEqual([
    [2, '2024-01-02 10:00:00 Sold'],
  ]);
});

test('the holdings come from whichever file has seen the latest order', async () => {
  const { call } = await withFiles({ ...inFolder('all', LIVE), ...inFolder('main', without(LIVE, /minute|second/)) });
  const held = async (path) => {
    const { holdings, cash, complete, as_of } = await call('read_live_portfolio', { path });
    return [records(holdings)[0].quantity, records(cash)[0].amount, complete, as_of];
  };
  expect(await held('all')).toEqual([5, 549, true, '2024-01-03T15:00:00Z']);
  expect(await held('main')).toEqual([6, 438, true, '2024-01-02T15:00:00Z']);
});

test('finer points replace the coarser ones that they span', async () => {
  const { call } = await withFiles(LIVE);
  expect(valuesOf(await call('read_live_chart', { path: '.' }))).toEqual([1000, 1010, 1030, 1040, 1041]);
  const hour = { from: '2024-01-03T15:00:00Z', to: '2024-01-03T16:00:00Z' };
  expect(valuesOf(await call('read_live_chart', { path: '.', ...hour }))).toEqual([1040, 1039, 1041]);
});

test.each([
  ['no main file', without(LIVE, /^L-7\.json/), /main file, "L-7.json", is missing.*only 2 of 3 orders/],
  [
    'a day file that is being written',
    { ...LIVE, 'L-7-2024-01-02_10minute.json': '{"hold' },
    /left out.*not whole JSON/,
  ],
  ["a day's events missing", without(LIVE, /02-order-events/), /nothing on 1 filled orders/],
  [
    'a position from before its start',
    { 'L-7.json': { ...portfolio(50, 0), state: state(1), orders: byId(bought) } },
    /do not add up to what the deployment holds of "SPY"/,
  ],
])('a deployment with %s is not passed off as whole', async (_, files, warning) => {
  const { complete, warnings } = await (await withFiles(files)).call('read_live_orders', { path: '.' });
  expect([complete, warnings.join(' ')]).toEqual([false, expect.stringMatching(warning)]);
});

test('a zipped project gives its latest deployment, and a backtest is not taken for one', async () => {
  const files = {
    ...inFolder('p/live/2023-05-01_09-00-00', { 'L-1.json': { ...portfolio(77, 0), orders: {} } }),
    ...inFolder('p/live/2024-01-01_09-00-00', LIVE),
    ...inFolder('p/backtests/2024-02-01_09-00-00', BACKTEST),
  };
  const texts = Object.entries(files).map(([name, held]) => [
    name,
    typeof held === 'string' ? held : JSON.stringify(held),
  ]);
  const folder = scratchFolder({ 'p.zip': toZip(Object.fromEntries(texts)) });
  const { call, failure, requests } = await quantconnect({ args: ['--allow-dir', folder] });
  for (const path of ['p.zip', 'p.zip/p', 'p.zip/p/live']) {
    expect(records((await call('read_live_portfolio', { path })).holdings)).toMatchObject([{ quantity: 5 }]);
  }
  expect((await failure('read_live_orders', { path: 'p.zip/p/backtests' })).message).toMatch(
    /is a backtest, not a live/,
  );
  expect((await failure('read_live_orders', { path: 'p.zip/p', algorithm_id: 'L-7' })).message).toMatch(/not both/);
  expect(requests).toEqual([]);
});

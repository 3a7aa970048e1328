import { records } from '@marketglass/testing/results';
import {
  DEMO_DEPLOYMENT,
  DEMO_FIRST_DEPLOYMENT,
  DEMO_PROJECT,
  DEMO_SECOND_DEPLOYMENT,
  PROJECT_EXAMPLE,
} from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, test } from 'vitest';
import { ok, order, quantconnect, SPY, sent } from './support.ts';

const DEPLOYMENTS = [
  [DEMO_FIRST_DEPLOYMENT, 30, '2020'],
  [DEMO_SECOND_DEPLOYMENT, 120, '2021'],
  [DEMO_DEPLOYMENT, 230, '2022'],
];
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

async function allRows(call, tool, key, args) {
  const pages = [await call(tool, args)];
  while (pages.at(-1).next_cursor) pages.push(await call(tool, { ...args, cursor: pages.at(-1).next_cursor }));
  expect(pages.filter((page) => !page.complete)).toEqual([]);
  return { rows: pages.flatMap((page) => records(page[key])), totals: [...new Set(pages.map((page) => page.total))] };
}

test.each(DEPLOYMENTS)('deployment %s has only its own %i orders, lines and insights', async (id, count, year) => {
  const { call, requests } = await quantconnect();
  const args = { ...PROJECT_EXAMPLE, algorithm_id: id, limit: 70 };
  const orders = await allRows(call, 'read_live_orders', 'orders', args);
  expect([orders.rows.map((row) => Number(row.id)), orders.totals]).toEqual([upTo(count), [count]]);
  const logs = await allRows(call, 'read_live_logs', 'logs', args);
  expect([logs.rows.map(({ line }) => line), logs.totals]).toEqual([upTo(count), [count]]);
  expect(sent(requests, 'live/logs/read')).toContainEqual(
    expect.objectContaining({ algorithmId: id, deploymentLogs: true, startLine: 0 }),
  );
  const [insight] = records((await call('read_live_insights', args)).insights);
  const firstTimes = [orders.rows[0].created_at, logs.rows[0].text, insight.generated_at];
  expect(firstTimes.map((time) => time.slice(0, 4))).toEqual([year, year, year]);
});

test("tail, start and filters count within the deployment's own rows", async () => {
  const { call } = await quantconnect();
  const args = { ...PROJECT_EXAMPLE, algorithm_id: DEMO_SECOND_DEPLOYMENT };
  const ids = async (rest) =>
    records((await call('read_live_orders', { ...args, ...rest })).orders).map(({ id }) => id);
  expect(await ids({ tail: true, limit: 2 })).toEqual(['119', '120']);
  expect(await ids({ start: 99, end: 101 })).toEqual(['100', '101']);
  const totalOf = async (side) => (await call('read_live_orders', { ...args, side, limit: 1 })).total;
  expect((await totalOf('buy')) + (await totalOf('sell'))).toBe(120);
  const { logs } = await call('read_live_logs', { ...args, tail: true, limit: 2 });
  expect(records(logs).map(({ line }) => line)).toEqual([119, 120]);
});

test.each(['read_live_orders', 'read_live_logs', 'read_live_insights'])('%s refuses an unknown id', async (tool) => {
  const { failure } = await quantconnect({ venue: ({ path }) => (path.endsWith('/list') ? undefined : ok({})) });
  expect(await failure(tool, { ...PROJECT_EXAMPLE, algorithm_id: 'L-0' })).toMatchObject({ code: 'not_found' });
});

/** An order of a deployment that was launched on day `launchDay` of January 2024. */
function liveOrder(launchDay, id, rest = {}) {
  const made = order(launchDay, SPY, [[1, 100]]);
  const events = [{ ...made.events[0], orderId: id, algorithmId: `L-${launchDay}` }];
  return { ...made, id, events, tag: `${launchDay}.${id}`, ...rest };
}

function project(launchDays, orders, lengthOf = () => orders.length) {
  const live = launchDays.map((day) => ({
    projectId: DEMO_PROJECT,
    deployId: `L-${day}`,
    launched: `2024-01-0${day}`,
  }));
  return quantconnect({
    venue({ path, body }) {
      const { start, end } = JSON.parse(body);
      const page = orders.slice(start, end);
      return ok(path.endsWith('/list') ? { live } : { orders: page, length: lengthOf(page) });
    },
  });
}

const ordersOf = (launchDay, count) => upTo(count).map((id) => liveOrder(launchDay, id));

test.each([
  ['the whole list', undefined],
  ['the page', (page) => page.length],
])('a deployment among 10,000 orders takes few requests, where length counts %s', async (_, lengthOf) => {
  const orders = [...ordersOf(1, 7000), ...ordersOf(2, 250), ...ordersOf(3, 2750)];
  const { call, requests } = await project([3, 2, 1], orders, lengthOf);
  const page = await call('read_live_orders', { ...PROJECT_EXAMPLE, algorithm_id: 'L-2', limit: 1 });
  expect([records(page.orders)[0].tag, page.total, page.complete]).toEqual(['2.1', 250, true]);
  expect(requests.length).toBeLessThan(20);
});

test('orders without events, an idle deployment and an unlisted one are told apart', async () => {
  const takenOver = liveOrder(1, 1, { events: [], status: 1, tag: 'taken over' });
  const orders = [...ordersOf(1, 2), takenOver, liveOrder(2, 2), ...ordersOf(3, 1), liveOrder(5, 1, { events: [] })];
  const { call } = await project([1, 2, 4, 5], orders);
  const tagsOf = async (day) =>
    records((await call('read_live_orders', { ...PROJECT_EXAMPLE, algorithm_id: `L-${day}` })).orders).map(
      ({ tag }) => tag,
    );
  expect(await Promise.all([1, 2, 4, 5].map(tagsOf))).toEqual([['1.1', '1.2'], ['taken over', '2.2'], [], ['5.1']]);
});

test.each([
  ['bad_reply', [liveOrder(1, 1), liveOrder(2, 1), liveOrder(1, 2)], undefined],
  ['not_ready', ordersOf(1, 2), () => 5],
])('a list that is out of order or short gives %s', async (code, orders, lengthOf) => {
  const { failure } = await project([1, 2], orders, lengthOf);
  expect(await failure('read_live_orders', { ...PROJECT_EXAMPLE, algorithm_id: 'L-1' })).toMatchObject({ code });
});

const pascal = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [key[0].toUpperCase() + key.slice(1), value]));
const LONG = {
  symbol: { value: 'USDJPY', id: 'USDJPY 8G' },
  type: 4,
  currencySymbol: '¥',
  averagePrice: 150,
  quantity: -1000,
  marketPrice: 160,
  conversionRate: 0.00625,
  marketValue: -1000,
  unrealizedPnl: -62.5,
  unrealizedPnLPercent: -6.67,
};
const SHORT = { a: 150, q: -1000, p: 160, r: 0.00625, c: '¥', v: -1000, u: -62.5, up: -6.67 };
const CASH = { amount: 5, conversionRate: 1, valueInAccountCurrency: 5 };

const portfolioOf = (holdings, cash = CASH) =>
  quantconnect({ venue: () => ok({ portfolio: { holdings, cash: { USD: cash } } }) });

test.each([
  ['short', SHORT, CASH],
  ['camelCase', LONG, CASH],
  ['PascalCase', pascal(LONG), pascal(CASH)],
])('a holding with %s keys is read', async (_, holding, cash) => {
  const result = await (await portfolioOf({ 'USDJPY 8G': holding }, cash)).call('read_live_portfolio', PROJECT_EXAMPLE);
  expect(records(result.holdings)).toEqual([
    {
      symbol: 'USDJPY',
      security_id: 'USDJPY 8G',
      market: 'forex',
      quantity: -1000,
      average_price: 150,
      price: 160,
      price_currency: '¥',
      conversion_rate: 0.00625,
      value: -1000,
      unrealized_pnl: -62.5,
      unrealized_pct: -6.67,
    },
  ]);
  expect(records(result.cash)).toEqual([{ currency: 'USD', amount: 5, conversion_rate: 1, value: 5 }]);
});

test('a figure left out is zero unless the others deny it, and a watched security is no holding', async () => {
  const holdings = { A: { a: 9, q: 2, p: 9, v: 18 }, B: { p: 7 }, C: { a: 8, p: 9, v: 18, up: 12.5 }, D: [] };
  const result = await (await portfolioOf(holdings)).call('read_live_portfolio', PROJECT_EXAMPLE);
  expect(records(result.holdings)).toMatchObject([
    { symbol: 'A', quantity: 2, unrealized_pnl: 0, unrealized_pct: 0 },
    { symbol: 'C', quantity: null, unrealized_pnl: null },
  ]);
  const { failure } = await portfolioOf({ A: { shares: 2 } });
  expect(await failure('read_live_portfolio', PROJECT_EXAMPLE)).toMatchObject({ code: 'bad_reply' });
});

test('the list of deployments is filtered even if QuantConnect does not', async () => {
  const live = [
    { projectId: 1, deployId: 'L-a', status: 'Running' },
    { projectId: 1, deployId: 'L-b', status: 'RuntimeError' },
    { projectId: 2, deployId: 'L-c', status: 'RuntimeError' },
  ];
  const { call } = await quantconnect({ venue: () => ok({ live }) });
  const { deployments } = await call('list_live_algorithms', { project_id: 1, status: 'runtime_error' });
  expect(records(deployments).map((row) => row.deploy_id)).toEqual(['L-b']);
});

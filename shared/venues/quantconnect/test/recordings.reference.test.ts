import { readdirSync, readFileSync } from 'node:fs';
import { referencePath } from '@marketglass/testing/reference';
import { expect, test } from 'vitest';
import { backtests } from '../src/endpoints/backtests.ts';
import { liveRoutes } from '../src/simulator/live-routes.ts';
import { leanFilesOf } from '../src/simulator/results.ts';
import { simulateRun } from '../src/simulator/run.ts';
import { hideSecretsIn } from '../src/typed-secrets/data.ts';

const folder = referencePath('quantconnect');
const textOf = (path) => readFileSync(`${folder}/${path}`, 'utf8');
const { holdings, cash } = JSON.parse(textOf('made-live-layout/L-1863255748.json'));

const keysOf = (items) => [...new Set(items.flatMap(Object.keys))].sort();

test('the simulator writes holdings and cash in that layout', () => {
  const { portfolio } = liveRoutes()['live/portfolio/read']({});
  expect(Object.keys(portfolio.cash.USD)).toEqual(Object.keys(cash.USD));
  const simulated = Object.values(portfolio.holdings);
  expect(keysOf(simulated)).toEqual([...keysOf(Object.values(holdings)), 'u', 'up'].sort());
  expect(simulated.flatMap(Object.values)).not.toContain(0);
});

test("the simulator's live orders have no field that recorded orders lack", () => {
  const replies = readdirSync(`${folder}/api-equity-291`).map((name) => JSON.parse(textOf(`api-equity-291/${name}`)));
  const recorded = replies.flatMap((reply) => reply.orders);
  const { orders } = liveRoutes()['live/orders/read']({ start: 0, end: 100 });
  // No limit order was recorded.
  const simulated = orders.filter(({ type }) => type === 0);
  const eventsOf = (some) => some.flatMap(({ events }) => events);
  expect(keysOf(recorded)).toEqual(expect.arrayContaining(keysOf(simulated)));
  expect(keysOf(eventsOf(recorded))).toEqual(expect.arrayContaining(keysOf(eventsOf(simulated))));
});

test('no real order or closed trade, of any LEAN, is taken for a damaged one', () => {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => /\/(orders|result|\d+)\.json$/.test(path));
  expect(paths.length).toBeGreaterThan(10);
  for (const path of paths) {
    const result = JSON.parse(textOf(path));
    const orders = Object.values(result.orders ?? result.Orders);
    expect(backtests.orders.reply.parse({ orders }).rows, path).toHaveLength(orders.length);
    expect(backtests.read.reply.safeParse({ backtest: { ...result, completed: true } }).error, path).toBeUndefined();
  }
});

test('nothing in real results, logs and exports is taken for a secret', () => {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => /\/.*\.(json|txt|csv)$/.test(path));
  expect(paths.length).toBeGreaterThan(30);
  for (const path of paths) {
    const data = path.endsWith('.json') ? JSON.parse(textOf(path)) : textOf(path);
    expect.soft(JSON.stringify(hideSecretsIn(data)).match(/.{0,60}\[hidden]/), path).toBeNull();
  }
});

test('the simulator writes its statistics and starts its curve as LEAN does', () => {
  const real = JSON.parse(readFileSync(referencePath('quantconnect/local-crypto-1/1422993005-summary.json'), 'utf8'));
  const simulated = JSON.parse(leanFilesOf(simulateRun({ id: '1', orders: 640, takeProfitPercent: 2 }))['1.json']);
  // The form keeps the signs of currency and percent, and the number of decimals.
  const formOf = (text) => text?.replace(/(?<=^|\$)-?[\d,]+(?![\d,]*\$)/, '#').replace(/\d/g, '0');
  const money = {
    statistics: ['Start Equity', 'End Equity', 'Net Profit', 'Drawdown', 'Total Fees'],
    runtimeStatistics: ['Equity', 'Fees', 'Net Profit', 'Unrealized', 'Volume'],
  };
  for (const [part, names] of Object.entries(money)) {
    for (const name of names) expect(formOf(simulated[part][name]), name).toBe(formOf(real[part][name]));
  }
  for (const { charts, statistics } of [real, simulated]) {
    expect(charts['Strategy Equity'].series.Equity.values[0][4]).toBe(Number(statistics['Start Equity']));
  }
});

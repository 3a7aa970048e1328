import { hash } from 'node:crypto';
import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import { expect, test } from 'vitest';
import { QuantConnectClient } from '../src/client.ts';
import { openCloudOrders } from '../src/cloud-backtest.ts';
import { readOrders } from '../src/lean/order.ts';
import { readSummary } from '../src/lean/summary.ts';

const SECRET = 'Fake!Pass#1';
const IDS = { projectId: 1, backtestId: 'b' };
const DATE = '2024-01-01 00:00:00';
const backtest = {
  ...{ name: 'Run', status: 'Completed.', completed: true, created: DATE, backtestStart: DATE, backtestEnd: DATE },
  progress: 1,
  statistics: { 'Total Orders': '1' },
  runtimeStatistics: { Equity: '$1.00' },
  totalPerformance: {
    tradeStatistics: { totalNumberOfTrades: 0, numberOfWinningTrades: 0, totalProfitLoss: 0, totalFees: 0 },
  },
  charts: { Benchmark: {} },
  parameterSet: { password: SECRET },
};
const symbol = { value: 'SPY', id: 'SPY R735QTJ8XC9X' };
const orders = [
  {
    id: 1,
    symbol,
    type: 0,
    status: 3,
    time: '2024-01-01T15:00:00Z',
    quantity: 1,
    price: 100,
    tag: `password=${SECRET}`,
  },
];

function replica(entries, simulatedVenue) {
  const sharedStore = {
    get: async (key) => entries.get(key) ?? null,
    set: async (key, value) => entries.set(key, value),
    pttl: async () => -2,
    eval: async () => 0,
  };
  const settings = new Settings({ QUANTCONNECT_USER_ID: '1', QUANTCONNECT_API_TOKEN: 'a-token' });
  return new QuantConnectClient({ settings, timing: DEFAULT_TIMING, demo: true, simulatedVenue, sharedStore });
}

async function textsOf(client) {
  const { list, summary } = await openCloudOrders(client, IDS, () => {});
  return [summary.parameters.password, (await list.block(0)).rows[0].tag];
}

test('nothing secret is written to Redis', async () => {
  const entries = new Map();
  await textsOf(replica(entries, async () => Response.json({ backtest, orders, length: 1, success: true })));
  const written = [...entries.values()];
  expect(written.map((json) => [json.includes('[hidden]'), json.includes('Pass#')])).toEqual([
    [true, false],
    [true, false],
  ]);
});

test('a format 1 entry that holds a secret opens, with the secret hidden', async () => {
  const entries = new Map();
  const client = replica(entries, () => expect.unreachable('The entry was not used'));
  const keep = (key, value) =>
    entries.set(`cache:1:${hash('sha256', `${client.signed.cacheScope} kept ${key}`)}`, JSON.stringify({ value }));
  keep('/backtests/read {"projectId":1,"backtestId":"b"}', { data: readSummary(backtest), asOf: 1 });
  const block = { rows: readOrders(orders), total: 1, isLast: true, asOf: 1 };
  keep('/backtests/orders/read [{"projectId":1,"backtestId":"b"},0]', block);
  expect(await textsOf(client)).toEqual(['[hidden]', 'password=[hidden]']);
});

import { readdirSync, readFileSync } from 'node:fs';
import { referencePath } from '@marketglass/testing/reference';
import { liveRoutes } from '@marketglass/venue-quantconnect/simulator/live-routes';
import { hideSecretsIn } from '@marketglass/venue-quantconnect/typed-secrets/data';
import { expect, test } from 'vitest';
import { ok, PROJECT, quantconnect, records } from './support.ts';

const folder = referencePath('quantconnect');
const textOf = (path) => readFileSync(`${folder}/${path}`, 'utf8');
const { holdings, cash } = JSON.parse(textOf('made-live-layout/L-1863255748.json'));

test("holdings in LEAN's layout are read", async () => {
  const { call } = await quantconnect({ venue: () => ok({ portfolio: { holdings, cash } }) });
  const result = await call('read_live_portfolio', PROJECT);
  expect(records(result.holdings)).toMatchObject([
    { security_id: 'GOOG T1AZ164W5VTX', quantity: 6, average_price: 1348, value: 8088, unrealized_pnl: 0 },
    { security_id: 'SPY R735QTJ8XC9X', quantity: -26, average_price: 318.06, value: -8269.55, unrealized_pnl: 0 },
  ]);
  expect(records(result.cash)).toEqual([{ currency: 'USD', amount: 100_277, conversion_rate: 1, value: 100_277 }]);
});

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

test('nothing in real results, logs and exports is taken for a secret', () => {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => /\/.*\.(json|txt|csv)$/.test(path));
  expect(paths.length).toBeGreaterThan(30);
  for (const path of paths) {
    const data = path.endsWith('.json') ? JSON.parse(textOf(path)) : textOf(path);
    expect.soft(JSON.stringify(hideSecretsIn(data)).match(/.{0,60}\[hidden]/), path).toBeNull();
  }
});

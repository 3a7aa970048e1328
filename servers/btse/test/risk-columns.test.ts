import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { btse, F, futuresOrder, M, position, refuse, S, spotOrder, stopOrder, withOrders } from './support.ts';

const ORDERS = 'btse_get_open_orders';
const TICKERS = `${M}/ticker/24hr`;
const POSITIONS = `${F}/user/positions`;
const denied = refuse(403, -1, 'Forbidden');
const column = (table, name) => records(table).map((row) => row[name]);

const resting = withOrders(
  [spotOrder()],
  [
    futuresOrder({ orderID: 'a-limit', side: 'SELL', price: 55_000 }),
    stopOrder({ orderID: 'b-stop', triggerPrice: 45_000 }),
    stopOrder({ orderID: 'c-profit', triggerOrderType: 1002, triggerPrice: 70_000 }),
  ],
);

async function tickers(_request, simulated) {
  const body = await (await simulated()).json();
  const priceOf = ({ symbol }) => (symbol.includes('PERP') ? '50000' : '80000');
  return { ...body, data: body.data.map((row) => ({ ...row, lastPrice: priceOf(row) })) };
}

test("an order's distance is from its own market's last price to its trigger, or else its limit", async () => {
  const result = await (await btse({ ...resting, [TICKERS]: tickers })).call(ORDERS);
  expect(column(result.orders, 'distance_pct')).toEqual([10, -10, 40, -25]);
  expect(result.warnings).toEqual([]);
});

test('side and type filter orders, and a type that matches nothing is answered with those there are', async () => {
  const { call } = await btse(resting);
  const idsOf = async (args) => column((await call(ORDERS, args)).orders, 'id');
  expect(await idsOf({ side: 'buy' })).toEqual(['spot-1']);
  expect(await idsOf({ side: 'sell', type: 'limit' })).toEqual(['a-limit']);
  expect(await idsOf({ type: 'stop' })).toEqual(['b-stop']);
  expect(await idsOf({ type: 'Take-Profit' })).toEqual(['c-profit']);
  expect((await call(ORDERS, { type: 'stpo' })).warnings).toEqual([expect.stringContaining('stop_market')]);
});

test.each([
  ['are refused', denied, 'permission'],
  ['stall', () => new Promise(() => {}), 'timeout'],
])('orders are still given when prices %s', async (_name, reply, code) => {
  const { call } = await btse({ ...resting, [TICKERS]: reply }, { timing: { ...DEFAULT_TIMING, callMs: 4000 } });
  const result = await call(ORDERS);
  expect(result).toMatchObject({ total: 4, warnings: [expect.stringMatching(`distance_pct is unknown.*${code}`)] });
  expect(result.orders.columns).not.toContain('distance_pct');
});

const held = (id, liquidationPrice) => position({ positionId: id, liquidationPrice });

test.each([
  ['btse_get_positions', 'liquidation_distance_pct'],
  ['btse_position_risk', 'distance_pct'],
])('%s counts stops kept as orders, riskiest first', async (tool, distance) => {
  const rows = { [POSITIONS]: [held('a', 0), held('b', 30_000), held('c', 57_000)] };
  const stops = [stopOrder({ positionId: 'b', currentOrderSize: 150 })];
  const { call, sentTo } = await btse({ ...rows, ...withOrders([], stops) });
  const { positions } = await call(tool);
  expect(column(positions, distance)).toEqual([5, 50, null]);
  expect(column(positions, 'stop_coverage_pct')).toEqual([0, 50, 0]);
  expect(sentTo(`${S}/user/open_orders`)).toEqual([]);

  const blind = await (await btse({ ...rows, ...withOrders([], denied) })).call(tool);
  expect(blind).toMatchObject({
    total: 3,
    warnings: [expect.stringMatching(/stop_coverage_pct is unknown.*permission/)],
  });
  expect(blind.positions.columns).not.toContain('stop_coverage_pct');
});

test('a position that becomes the riskiest between pages is not skipped', async () => {
  const read = async (last, args) =>
    (await btse({ [POSITIONS]: [held('a', 50_000), held('b', 40_000), held('c', last)] })).call(
      'btse_get_positions',
      args,
    );
  const first = await read(30_000, { limit: 1 });
  const second = await read(59_000, { cursor: first.next_cursor });
  expect([first, second].flatMap(({ positions }) => column(positions, 'position_id'))).toEqual(['a', 'c', 'b']);
});

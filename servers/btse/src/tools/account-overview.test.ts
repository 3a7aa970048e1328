import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { btse, F, futuresOrder, position, refuse, S, stopOrder, withOrders } from '../../test/support.ts';

const TOOL = 'btse_account_overview';
const denied = refuse(403, -1, 'Forbidden');
const overview = async (held, futures, spot = []) =>
  (await btse({ [`${F}/user/positions`]: held, ...withOrders(spot, futures) })).call(TOOL);
const ownStop = { stopLossOrder: { orderId: 'futures-1', triggerPrice: 55_000 } };
const none = [['none', 0.003]];

test.each([
  ['no order', {}, [], none],
  ['a stop', {}, [stopOrder()], []],
  ['a trailing stop', {}, [stopOrder({ trailValue: 500 })], []],
  ['a stop that closes the position', {}, [stopOrder({ currentOrderSize: 0, closeOrder: true })], []],
  ['its own stop-loss, absent from the order list', ownStop, [], []],
  ['its own stop-loss for a third', ownStop, [stopOrder({ currentOrderSize: 100 })], [['partial', 0.002]]],
  [
    'two stops that add up',
    {},
    [stopOrder({ currentOrderSize: 100 }), stopOrder({ orderID: 'b', currentOrderSize: 200 })],
    [],
  ],
  ['a take-profit', {}, [stopOrder({ triggerOrderType: 1002, triggerPrice: 70_000 })], none],
  ['a limit order', {}, [futuresOrder({ side: 'SELL' })], none],
  ['a stop that would add to it', {}, [stopOrder({ side: 'BUY' })], none],
  ['an inactive stop', {}, [stopOrder({ orderState: 'STATUS_INACTIVE' })], none],
  ['a stop that has fired and not filled', {}, [stopOrder({ triggered: true })], none],
  ["another market's stop", {}, [stopOrder({ symbol: 'ETH-PERP' })], none],
  [
    'a stop that opens the other side',
    { positionId: 'BTC-PERP-USDT|LONG' },
    [stopOrder({ positionId: 'BTC-PERP-USDT|SHORT' })],
    none,
  ],
  ['a plain trigger below the price', {}, [stopOrder({ triggerOrderType: 0 })], []],
  ['a plain trigger above the price', {}, [stopOrder({ triggerOrderType: 0, triggerPrice: 70_000 })], none],
  ['a buy stop, being short', { side: 'SELL' }, [stopOrder({ side: 'BUY', triggerPrice: 65_000 })], []],
])('a position with %s', async (_name, fields, orders, expected) => {
  const { positions_without_stop } = await overview([position(fields)], orders);
  expect(records(positions_without_stop).map((row) => [row.stop, row.uncovered_quantity])).toEqual(expected);
});

test('a stop is unknown when futures orders are refused, but not when only spot orders are', async () => {
  const blind = await overview([position()], denied);
  expect(blind).toMatchObject({ complete: false, warnings: [expect.stringContaining('Futures orders are missing')] });
  expect(records(blind.positions_without_stop)).toMatchObject([{ stop: 'unknown' }]);
  expect(records((await overview([position()], [], denied)).positions_without_stop)).toMatchObject([{ stop: 'none' }]);
});

test('a section that fails is absent, not empty', async () => {
  const result = await overview(denied, [futuresOrder()]);
  expect(result).toMatchObject({ complete: false, total_open_orders: 1 });
  expect(result.warnings.join()).toContain('Positions are missing');
  expect(Object.keys(result).filter((key) => key.startsWith('positions'))).toEqual([]);
});

test('a symbol narrows positions and orders, and a mistyped one is an error', async () => {
  const { call, failure, sentTo } = await btse();
  const result = await call(TOOL, { symbol: 'ETH-PERP' });
  const symbols = [result.positions, result.open_orders].flatMap(records).map(({ symbol }) => symbol);
  expect([new Set(symbols), result.total_open_orders, result.complete]).toEqual([new Set(['ETH-PERP']), 11, true]);
  expect(sentTo(`${S}/user/open_orders`)).toEqual([]);
  expect(await call(TOOL, { symbol: 'ETH-USDT' })).toMatchObject({ total_open_orders: 11, complete: true });
  expect(await failure(TOOL, { symbol: 'EHT-PERP' })).toMatchObject({ code: 'not_found' });
});

test('a very large account still fits, and says what is cut', async () => {
  const many = (make) => Array.from({ length: 2000 }, (_, index) => make(index));
  const result = await overview(
    many((index) => position({ positionId: `BTC-PERP-USDT|${index}#1` })),
    many((index) => futuresOrder({ symbol: 'ETH-PERP', orderID: `o${index}`, clOrderID: 'x'.repeat(500) })),
  );
  expect(result).toMatchObject({ complete: true, total_open_orders: 2000 });
  expect(result.warnings).toEqual(Array(3).fill(expect.stringMatching(/^Only \d+ of 2000 /)));
});

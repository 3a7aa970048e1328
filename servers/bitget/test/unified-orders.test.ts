import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { as, on, refuse, reply } from './support.ts';

const ROW = {
  orderId: '7',
  symbol: 'ETHUSDT',
  category: 'USDT-FUTURES',
  qty: '2',
  createdTime: `${Date.now() - 60_000}`,
};
const ETH = { symbol: 'ETH/USDT:USDT' };

async function orderFrom(mode, route, row, list = 'list') {
  const { call } = await as(
    mode,
    on(route, () => reply({ [list]: [{ ...ROW, ...row }] })),
  );
  const found = records((await call('bitget_get_open_orders', ETH)).orders).filter(({ id }) => id === '7');
  expect(found).toHaveLength(1);
  // A column that is empty on every row is left out.
  return { price: null, trigger_price: null, position_side: null, reduce_only: null, ...found[0] };
}

test.each([
  ['one_way_mode', 'buy', 'long', 'YES', 'short', true],
  ['one_way_mode', 'sell', 'short', 'YES', 'long', true],
  ['one_way_mode', 'buy', 'long', 'NO', null, false],
  ['hedge_mode', 'buy', 'long', 'NO', 'long', false],
  ['hedge_mode', 'buy', 'short', 'NO', 'short', true],
])(
  'in %s a %s with posSide %s and reduceOnly %s acts on %s',
  async (holdMode, side, posSide, reduceOnly, position_side, reduce_only) => {
    const row = {
      holdMode,
      side,
      posSide,
      reduceOnly,
      orderType: 'limit',
      orderStatus: 'live',
      price: '5',
      cumExecQty: '0',
    };
    expect(await orderFrom('unified', 'unfilled-orders', row)).toMatchObject({ side, position_side, reduce_only });
  },
);

test("a classic account's reduce-only buy in one-way mode acts on a short", async () => {
  const direction = {
    side: 'buy',
    posSide: 'net',
    posMode: 'one_way_mode',
    tradeSide: 'buy_single',
    reduceOnly: 'YES',
  };
  const row = {
    ...direction,
    orderType: 'limit',
    status: 'live',
    size: '2',
    price: '5',
    baseVolume: '0',
    cTime: ROW.createdTime,
  };
  expect(await orderFrom('classic', 'orders-pending', row, 'entrustedList')).toMatchObject({
    side: 'buy',
    position_side: 'short',
  });
});

// biome-ignore format: one order a line
test.each([
  ['oneWay', { type: 'tpsl', side: 'buy', posSide: 'long', stopLoss: '4000' }, { type: 'stop_market', side: 'buy', position_side: 'short', reduce_only: true }],
  ['oneWay', { type: 'trigger', side: 'buy', posSide: 'long', triggerPrice: '4000' }, { type: 'stop_market', side: 'buy', position_side: null, reduce_only: null }],
  ['unified', { type: 'trigger', side: 'buy', posSide: 'long', triggerPrice: '4000' }, { side: 'buy', position_side: 'long', reduce_only: false }],
  ['unified', { type: 'trailing_stop', side: 'sell', posSide: 'long', trailingStopParams: [{ activationPrice: '4100', trailType: 'ratio', trailVariance: '3' }] }, { type: 'trailing_stop', side: 'sell', trigger_price: 4100, callback_pct: 3, reduce_only: true }],
  ['unified', { type: 'trailing_stop', side: 'sell', trailingStopParams: { trailType: 'spread', trailVariance: '80', preOrderType: 'limit', preOrderPrice: '3900' } }, { price: 3900, callback_pct: null, callback_distance: 80 }],
  ['unified', { type: 'oco', side: 'sell', ocoParams: [{ ocoLimitPrice: '4500', ocoTriggerPrice: '3000', ocoOrderType: 'limit', ocoOrderPrice: '2990' }] }, { type: 'oco', price: 4500, trigger_price: 3000, stop_limit_price: 2990 }],
  ['unified', { type: 'iceberg', side: 'buy', icebergParams: [{ qtyPerOrder: '0.25', fixedPrice: '3100' }] }, { type: 'iceberg', price: 3100, quantity: 2, slice_quantity: 0.25 }],
  ['unified', { type: 'twap', side: 'buy', twapParams: [{ duration: '90', interval: '20' }] }, { type: 'twap', price: null, duration_minutes: 90, interval_seconds: 20 }],
  ['unified', { type: 'twap', posSide: 'long' }, { type: 'twap', side: 'unknown_side' }],
  ['unified', { type: 'twap', side: 'buy', ocoParams: {}, twapParams: [{ duration: '90' }] }, { type: 'twap', duration_minutes: 90 }],
  ['unified', { type: 'ladder', side: 'buy' }, { type: 'unknown_ladder', side: 'buy', quantity: 2 }],
])('a %s account reads the strategy row %j', async (mode, row, expected) => {
  expect({ callback_pct: null, ...(await orderFrom(mode, 'strategy-orders', row)) }).toMatchObject(expected);
});

test('every type is asked for, and one that is refused is named', async () => {
  const { call, requests } = await as(
    'unified',
    on('strategy-orders', ({ query }) => (query.type === 'oco' ? refuse('25620') : undefined)),
  );
  expect(await call('bitget_get_open_orders', ETH)).toMatchObject({
    complete: false,
    warnings: [expect.stringMatching(/^USDT futures OCO orders are missing/)],
  });
  expect(requests.flatMap(({ query }) => query.type ?? []).sort()).toEqual([
    'iceberg',
    'oco',
    'tpsl',
    'trailing_stop',
    'trigger',
    'twap',
  ]);
});

test('in hedge mode, an order that names no position may or may not close one', async () => {
  const row = { type: 'trigger', side: 'sell', reduceOnly: 'NO', triggerPrice: '4000' };
  expect((await orderFrom('unified', 'strategy-orders', row)).reduce_only ?? null).toBeNull();
});

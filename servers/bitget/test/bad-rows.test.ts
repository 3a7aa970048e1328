import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { as, on, reply } from './support.ts';

const rowsIn = (data) => (Array.isArray(data) ? data : Object.values(data).find(Array.isArray));

/** Spoils the first row of every reply on a route that holds several, and notes the rows that it spoiled. */
function spoilFirstRow(route, field, spoiled) {
  return on(route, async (_request, simulated) => {
    const { data } = await (await simulated()).json();
    const rows = rowsIn(data) ?? [];
    if (rows.length > 1) spoiled.push(Object.assign(rows[0], { [field]: 'n/a' }));
    return reply(data);
  });
}

test.each([
  ['classic', 'bitget_get_open_orders', 'v2/spot/trade/unfilled-orders', 'size'],
  ['unified', 'bitget_get_open_orders', 'v3/trade/unfilled-orders', 'qty'],
  ['classic', 'bitget_get_fills', 'v2/mix/order/fills', 'price'],
  ['unified', 'bitget_get_order_history', 'v3/trade/history-orders', 'qty'],
  ['classic', 'bitget_get_positions', 'all-position', 'total'],
  ['classic', 'bitget_get_balances', 'v2/spot/account/assets', 'available'],
])('on a %s account, %s names a bad row of %s and keeps the rest', async (mode, tool, route, field) => {
  const whole = await (await as(mode)).call(tool);
  const spoiled = [];
  const result = await (await as(mode, spoilFirstRow(route, field, spoiled))).call(tool);
  expect(spoiled.length).toBeGreaterThan(0);
  expect(result).toMatchObject({ total: whole.total - spoiled.length, complete: false });
  expect(result.warnings).toContainEqual(expect.stringMatching(`^1 of Bitget's .* could not be read .*\\(${field}: `));
});

test('bad rows do not make a full page look like the last, and one warning counts those of every page', async () => {
  const order = (id) => ({
    orderId: String(id),
    symbol: 'BTCUSDT',
    side: 'buy',
    orderType: 'limit',
    status: 'live',
    size: id === 150 || id === 20 ? 'n/a' : '1',
    priceAvg: '100',
    baseVolume: '0',
    cTime: String(1_700_000_000_000 + id),
  });
  const setup = on('v2/spot/trade/unfilled-orders', ({ query }) => {
    const newest = query.tpslType ? 0 : Number(query.idLessThan ?? 161) - 1;
    return reply(Array.from({ length: Math.min(100, newest) }, (_, index) => order(newest - index)));
  });
  const result = await (await as('classic', setup)).call('bitget_get_open_orders', { market: 'spot', limit: 200 });
  expect(records(result.orders).filter(({ id }) => Number(id) <= 160)).toHaveLength(158);
  expect(result.warnings).toEqual([expect.stringMatching(/^2 of Bitget's Spot orders could not be read/)]);
});

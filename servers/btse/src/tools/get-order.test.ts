import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { btse, F, futuresOrder, refuse, S, spotOrder } from '../../test/support.ts';

const TOOL = 'btse_get_order';
const withOrder = (spot, futures) => btse({ [`${S}/order`]: spot, [`${F}/order`]: futures });
const denied = refuse(403, -1, 'Forbidden');

test('finds every kind of order by either id, as the open list shows it', async () => {
  const { call, sentTo } = await btse();
  for (const listed of records((await call('btse_get_open_orders', { limit: 7 })).orders)) {
    expect(listed).toMatchObject(records((await call(TOOL, { order_id: listed.id })).orders)[0]);
  }
  expect(records((await call(TOOL, { cl_order_id: 'eth-breakout' })).orders)).toMatchObject([{ market: 'spot' }]);
  expect(sentTo(`${S}/order`).at(-1).query).toEqual({ clOrderID: 'eth-breakout' });
});

test.each([
  [4, 'filled'],
  [6, 'canceled'],
  [9, 'open'],
  [15, 'rejected'],
  [555, 'unknown_555'],
])('status %i is %s', async (status, word) => {
  const { call } = await withOrder([], futuresOrder({ orderState: undefined, status, message: 'a remark' }));
  expect(records((await call(TOOL, { order_id: 'futures-1' })).orders)).toMatchObject([{ status: word }]);
});

test.each([[[]], [refuse(400, 16, 'No such order')], [futuresOrder({ status: 16 })]])(
  '%j means not found',
  async (reply) => {
    const { failure } = await withOrder([], reply);
    expect(await failure(TOOL, { order_id: 'futures-1' })).toMatchObject({ code: 'not_found' });
  },
);

test('a refused half matters only while the order could be there', async () => {
  const { call } = await withOrder(spotOrder({ clOrderID: 'tag' }), denied);
  expect(await call(TOOL, { order_id: 'spot-1' })).toMatchObject({ total: 1, complete: true });
  expect(await call(TOOL, { cl_order_id: 'tag' })).toMatchObject({ total: 1, complete: false });
  const { failure } = await withOrder([], denied);
  expect(await failure(TOOL, { order_id: 'a' })).toMatchObject({
    code: 'permission',
    message: expect.stringContaining('may exist'),
  });
});

test('refuses another order than the one asked for, and a call with no id', async () => {
  const { failure } = await withOrder([], futuresOrder());
  expect(await failure(TOOL, { order_id: 'other' })).toMatchObject({ code: 'bad_reply' });
  expect(await failure(TOOL)).toMatchObject({ code: 'invalid_input' });
});

test('an id stays one value in the URL', async () => {
  const cl_order_id = 'a&symbol=b#c/../d e%';
  const { failure, requests } = await btse();
  expect((await failure('btse_get_order', { cl_order_id })).code).toBe('not_found');
  expect(requests.map(({ query }) => query)).toEqual([{ clOrderID: cl_order_id }, { clOrderID: cl_order_id }]);
  expect((await failure('btse_get_order', { cl_order_id: '\ud800' })).code).toBe('invalid_input');
});

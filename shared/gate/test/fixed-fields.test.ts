import { routeId } from '@marketglass/core/route';
import { connect } from '@marketglass/testing/connect';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { reply, serverOn } from './raw-requests.ts';

// No reviewed POST has fixed fields, and only an edit of the source can add one. This mock stands for that edit.
vi.mock('../src/reviewed-posts.ts', async (importOriginal) => ({
  ...(await importOriginal()),
  isRead: (route) => ['sample POST /info type=openOrders', 'sample POST /info type=fills'].includes(routeId(route)),
}));

const info = (type, fields) => ({
  api: 'sample',
  method: 'POST',
  path: '/info',
  body: { format: 'json', fixed: { type }, fields },
  reply,
});
const openOrders = info('openOrders', ['user']);
const fills = { ...info('fills', ['user', 'startTime']), reply: z.object({ fills: z.array(z.unknown()) }) };
const endpoints = [openOrders, fills, info('order', ['user'])];
const request = (body) => ({ method: 'POST', path: '/info', body });

test('two reads on one path each keep their own fields and reply schema', async () => {
  const { call, failure, requests } = await connect(serverOn({ endpoints }));
  const bodies = ['{"type":"openOrders","user":"a"}', '{"type":"fills","startTime":1}'];
  expect(await call('send', request(bodies[0]))).toEqual({ text: '{"value":1}' });
  expect((await failure('send', request(bodies[1]))).message).toContain('unexpected shape (fills');
  expect([...new Set(requests.map(({ body }) => body))]).toEqual(bodies);
});

test.each([
  ['a type that is not listed', '{"type":"withdraw"}'],
  ['a type that is listed but not reviewed', '{"type":"order"}'],
  ['a type that the tool does not declare', '{"type":"fills"}'],
  ['no type', '{"user":"a"}'],
  ['no body', undefined],
  ['a type that is not text', '{"type":["openOrders"]}'],
  ['a repeated type', '{"type":"order","type":"openOrders"}'],
  ['a repeated type in another spelling', '{"typ\\u0065":"order","type":"openOrders"}'],
  ["the other read's field", '{"type":"openOrders","startTime":1}'],
])('%s is refused with nothing sent', async (_, body) => {
  const { failure, requests } = await connect(serverOn({ endpoints }, [openOrders, endpoints[2]]));
  expect((await failure('send', request(body))).code).toBe('policy_denied');
  expect(requests).toEqual([]);
});

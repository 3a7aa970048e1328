import { btse as btseVenue } from '@marketglass/venue-btse';
import { describe, expect, test } from 'vitest';
import { tools } from '../src/tools.ts';
import { btse, F, M, refuse, S } from './support.ts';

describe('the gate', () => {
  test('every tool sends only GETs on the allow-list, which holds nothing that no tool declares', async () => {
    const { call, requests } = await btse();
    for (const { name, example } of tools) await call(name, example);
    const allowed = btseVenue.apis[0].endpoints.map(({ path }) => `GET ${path}`);
    expect(requests.filter(({ method, path }) => !allowed.includes(`${method} ${path}`))).toEqual([]);
    const declared = tools.flatMap(({ routes }) => routes.map(({ method, path }) => `${method} ${path}`));
    expect(new Set(declared)).toEqual(new Set(allowed));
  });
});

describe("BTSE's limits", () => {
  test('fifty identical calls at once make each request once', async () => {
    const { call, requests } = await btse();
    await Promise.all(Array.from({ length: 50 }, () => call('btse_get_positions')));
    expect(requests.map(({ path }) => path)).toEqual([`${F}/user/positions`, `${M}/markets`, `${F}/user/open_orders`]);
  });

  test('a burst of different calls stays under 15 a window for a route and 30 in all', async () => {
    const windowMs = 400;
    const { call, requests } = await btse({}, { timing: { throttleWindowMs: windowMs } });
    const calls = ['btse_get_orderbook', 'btse_get_trades'].flatMap((name) =>
      ['BTC-PERP', 'BTC-USDT'].flatMap((symbol) =>
        Array.from({ length: 16 }, (_, index) =>
          call(name, { symbol, [name.endsWith('book') ? 'depth' : 'count']: index + 1 }),
        ),
      ),
    );
    await Promise.all(calls);
    // A busy machine can only stretch these spans, and the first request waits for no one.
    const span = (sent) => sent.at(-1).sentAt - requests[0].sentAt;
    expect(requests).toHaveLength(65);
    expect(span(requests)).toBeGreaterThan(2 * windowMs - 50);
    expect(span(requests.filter(({ path }) => path === `${M}/trades`))).toBeGreaterThan(windowMs - 50);
  });

  test.each([
    ['seconds', () => 300],
    ['epoch seconds', () => Math.round(Date.now() / 1000) + 300],
    ['epoch milliseconds', () => Date.now() + 300_000],
  ])('after a 429 with a Retry-After in %s, no tool or account sends anything', async (_name, wait) => {
    const limited = () => refuse(429, 303, 'Too many requests', { 'retry-after': String(wait()) })();
    const { failure, requests } = await btse({ [`${F}/user/positions`]: limited }, { env: { BTSE_B_TESTNET: 'no' } });
    const { code, retry_after_ms } = await failure('btse_get_positions');
    expect([code, Math.round(retry_after_ms / 20_000)]).toEqual(['rate_limited', 15]);
    expect(await failure('btse_get_open_orders')).toMatchObject({ code: 'rate_limited' });
    expect(await failure('btse_get_price', { account_id: 'b' })).toMatchObject({ code: 'rate_limited' });
    expect(requests).toHaveLength(1);
  });

  test('"Order not found" under status 429 is no reason to back off', async () => {
    const notFound = refuse(429, -1, 'Order not found', { 'retry-after': '300' });
    const { failure, call } = await btse({ [`${S}/order`]: notFound, [`${F}/order`]: notFound });
    expect(await failure('btse_get_order', { order_id: 'a' })).toMatchObject({ code: 'not_found' });
    expect(await call('btse_get_positions')).toMatchObject({ complete: true });
  });

  test('a failed market load is retried on the next call, and a good one is kept', async () => {
    let isDown = true;
    const { call, failure, sentTo } = await btse({ [`${M}/markets`]: () => (isDown ? {} : undefined) });
    expect(await failure('btse_get_trades', { symbol: 'BTC-PERP' })).toMatchObject({ code: 'bad_reply' });
    isDown = false;
    expect(await call('btse_get_trades', { symbol: 'BTC-PERP' })).toMatchObject({ total: 20 });
    await call('btse_get_orderbook', { symbol: 'ETH-PERP' });
    expect(sentTo(`${M}/markets`)).toHaveLength(2);
  });
});

test.each(['{}', 'null', '<html>', '[{"symbol":"BTC-PE', '[{}]', '{"success":false,"code":5,"msg":"No"}'])(
  'every tool turns the reply %s into a coded error',
  async (body) => {
    const venue = ({ path }) => (path === `${M}/markets` ? undefined : new Response(body));
    const { failure } = await btse({}, { venue });
    for (const { name, example } of tools.filter(({ routes }) => routes.length > 0)) {
      expect(await failure(name, example), name).toMatchObject({ code: 'bad_reply' });
    }
  },
);

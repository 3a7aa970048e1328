import { connect } from '@marketglass/testing/connect';
import { sampleVenueServer } from '@marketglass/testing/sample-venue';
import { describe, expect, test, vi } from 'vitest';

const refusal = (status, headers = {}) => new Response('no', { status, headers });
const firstReplies = (...replies) => ({ venue: () => replies.shift() });

describe('retries', () => {
  test('a passing failure is tried again', async () => {
    const { call, requests } = await connect(sampleVenueServer, firstReplies(refusal(502), refusal(503)));
    expect(await call('get_value')).toEqual({ value: '1' });
    expect(requests).toHaveLength(3);
  });

  test.each([
    [500, 'venue_unavailable', 3],
    [429, 'rate_limited', 2],
    [401, 'auth', 1],
    [403, 'permission', 1],
    [400, 'invalid_input', 1],
  ])('HTTP %i is %s after %i tries', async (status, code, tries) => {
    const { failure, requests } = await connect(sampleVenueServer, { venue: () => refusal(status) });
    expect((await failure('get_value')).code).toBe(code);
    expect(requests).toHaveLength(tries);
  });

  const venueNow = Date.parse('2026-03-01T12:00:00Z');
  test.each([
    ['seconds', '300'],
    ['an HTTP date', new Date(venueNow + 300_000).toUTCString()],
    ['epoch seconds', String(venueNow / 1000 + 300)],
    ['epoch milliseconds', String(venueNow + 300_000)],
  ])('a long Retry-After in %s stops every request', async (_, value) => {
    const headers = { 'retry-after': value, date: new Date(venueNow).toUTCString() };
    const { failure, requests } = await connect(sampleVenueServer, firstReplies(refusal(429, headers)));
    expect(await failure('get_value')).toMatchObject({
      code: 'rate_limited',
      retryable: true,
      retry_after_ms: 300_000,
    });
    expect((await failure('get_value', { n: 2 })).code).toBe('rate_limited');
    expect(requests).toHaveLength(1);
  });

  test.each([429, 503])('a short Retry-After on a %i is sat out', async (status) => {
    const { call, requests } = await connect(
      sampleVenueServer,
      firstReplies(refusal(status, { 'retry-after': '0.2' })),
    );
    await call('get_value');
    expect(requests[1].sentAt - requests[0].sentAt).toBeGreaterThanOrEqual(200);
  });
});

test('a burst stays under the limit in every window', async () => {
  const { call, requests } = await connect(sampleVenueServer, { timing: { throttleWindowMs: 330 } });
  await Promise.all(Array.from({ length: 14 }, (_, n) => call('get_value', { n })));
  const inWindowFrom = (start) => requests.filter(({ sentAt }) => sentAt >= start && sentAt < start + 200).length;
  expect(requests).toHaveLength(14);
  expect(Math.max(...requests.map(({ sentAt }) => inWindowFrom(sentAt)))).toBeLessThanOrEqual(5);
});

describe('the cache', () => {
  test('identical calls share one request', async () => {
    const { call, requests } = await connect(sampleVenueServer);
    await Promise.all(Array.from({ length: 50 }, () => call('get_value')));
    expect(requests).toHaveLength(1);
  });

  test('a live answer expires', async () => {
    const { call, requests } = await connect(sampleVenueServer);
    await call('get_value');
    await new Promise((resolve) => setTimeout(resolve, 2100));
    await call('get_value');
    expect(requests).toHaveLength(2);
  });

  test('a failure is not kept', async () => {
    const { call, failure } = await connect(sampleVenueServer, firstReplies(Response.json({})));
    await failure('get_value');
    expect(await call('get_value')).toEqual({ value: '1' });
  });

  test('one caller leaving does not cancel a request that another waits for', async () => {
    let answer: (response: Response) => void;
    const venue = () =>
      new Promise<Response>((resolve) => {
        answer = resolve;
      });
    const { client, call, requests } = await connect(sampleVenueServer, { venue });
    const leaving = new AbortController();
    const first = client.callTool({ name: 'get_value', arguments: {} }, { signal: leaving.signal });
    const second = call('get_value');
    await vi.waitUntil(() => answer);
    leaving.abort();
    await expect(first).rejects.toThrow();
    await client.ping();
    answer(Response.json({ value: 5 }));
    expect(await second).toEqual({ value: '5' });
    expect(requests).toHaveLength(1);
  });
});

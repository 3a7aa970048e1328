import { setImmediate } from 'node:timers/promises';
import { withScope } from '@marketglass/core/call-scope';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Cache, KEEP } from './cache.ts';

const CANDLES = { kind: 'candles', key: 'candles' };

function memoryRedis() {
  const entries = new Map();
  return {
    entries,
    get: async (key) => entries.get(key) ?? null,
    set: async (key, text) => entries.set(key, text),
    eval: async () => [],
  };
}

test('identical loads share one run, and later ones get the kept value', async () => {
  const cache = new Cache(undefined);
  const fetchMarkets = vi.fn(async () => ['BTC']);
  const load = () => cache.load('markets', KEEP.markets, fetchMarkets);
  expect([...(await Promise.all([load(), load()])), await load()]).toEqual([['BTC'], ['BTC'], ['BTC']]);
  expect(fetchMarkets).toHaveBeenCalledOnce();
});

test('a failure is not kept', async () => {
  const cache = new Cache(undefined);
  await expect(cache.load('key', KEEP.markets, () => Promise.reject(new Error('down')))).rejects.toThrow('down');
  expect(await cache.load('key', KEEP.markets, async () => 'up')).toBe('up');
});

test('a caller who cancels does not stop a load that another still waits for', async () => {
  const cache = new Cache(undefined);
  const controller = new AbortController();
  const load = () => cache.load('key', KEEP.live, () => setImmediate('value'));
  const canceled = withScope({ signal: controller.signal }, load);
  const waiting = load();
  controller.abort(new Error('canceled'));
  await expect(canceled).rejects.toThrow('canceled');
  expect(await waiting).toBe('value');
});

test("a jump of the machine's clock drops only the entries that expire", async () => {
  const cache = new Cache(undefined);
  await cache.load('markets', KEEP.markets, async () => 1);
  await cache.set(CANDLES, 2);
  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => vi.useRealTimers());
  expect([await cache.load('markets', KEEP.markets, async () => 3), await cache.get(CANDLES)]).toEqual([3, 2]);
});

test('replicas share only what cannot change', async () => {
  const redis = memoryRedis();
  const writer = new Cache(redis);
  await writer.load('balance', KEEP.live, async () => ({ total: 1 }), { kind: 'lean' });
  await writer.set({ kind: 'markets', key: 'markets' }, ['BTC']);
  await writer.set(CANDLES, { close: 2 });
  const reader = new Cache(redis);
  expect([redis.entries.size, await reader.get(CANDLES)]).toEqual([1, { close: 2 }]);
});

test('a damaged shared entry is fetched again and replaced', async () => {
  const redis = memoryRedis();
  await new Cache(redis).set(CANDLES, { close: 2 });
  for (const [key, text] of redis.entries) redis.entries.set(key, text.replace('"close":2', '"close":3'));
  expect(await new Cache(redis).load('candles', KEEP.forever, async () => ({ close: 2 }), CANDLES)).toEqual({
    close: 2,
  });
  expect(await new Cache(redis).get(CANDLES)).toEqual({ close: 2 });
});

test('values are kept in memory while Redis is down', async () => {
  const refuse = () => Promise.reject(new Error('no connection'));
  const cache = new Cache({ get: refuse, set: refuse });
  await cache.load('candles', KEEP.forever, async () => ({ close: 2 }), CANDLES);
  expect(await cache.get(CANDLES)).toEqual({ close: 2 });
});

import { connect } from '@marketglass/testing/connect';
import { httpSession, serveHttp } from '@marketglass/testing/programs';
import { startRedis } from '@marketglass/testing/redis';
import { sampleVenueServer } from '@marketglass/testing/sample-venue';
import { policyFile } from '@marketglass/testing/scratch';
import { loadDefinition } from '@marketglass/testing/servers';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test, vi } from 'vitest';
import { testStoredEntries } from './support/stored-entries.ts';
import { BACKTEST, MARKETGLASS_TOKENS, TOKENS } from './support/team.ts';

async function twoReplicas(server, setup = {}) {
  const { env } = await startRedis();
  return Promise.all([connect(server, { env, ...setup }), connect(server, { env, ...setup })]);
}

const CANDLES = { symbol: 'BTCUSDT', timeframe: '1h', start: '2025-01-01', end: '2025-01-09' };

test("the 11th execute call in a minute is refused across two replicas, and only that caller's", async () => {
  const env = { ...(await startRedis()).env, MARKETGLASS_TOKENS };
  const replicas = await Promise.all([serveHttp('bitget', ['--demo'], env), serveHttp('bitget', ['--demo'], env)]);
  const ann = await Promise.all(replicas.map(({ url }) => httpSession(url, TOKENS.ann)));
  for (let count = 0; count < 10; count++) await ann[count % 2].call('backtest', BACKTEST);
  for (const session of ann) {
    const error = await session.failure('backtest', BACKTEST);
    expect(error).toMatchObject({
      code: 'rate_limited',
      retry_after_ms: expect.toSatisfy((ms) => ms > 0 && ms <= 60_000),
    });
  }
  expect(await (await httpSession(replicas[0].url, TOKENS.bob)).call('backtest', BACKTEST)).toMatchObject({
    bars: 216,
  });
});

test('closed candles are fetched by one replica, and its cursor works on the other', async () => {
  const [one, other] = await twoReplicas(await loadDefinition('bitget'));
  const { next_cursor: cursor } = await one.call('bitget_get_candles', CANDLES);
  const second = await one.call('bitget_get_candles', { ...CANDLES, cursor });
  expect((await other.call('bitget_get_candles', { ...CANDLES, cursor })).candles).toEqual(second.candles);
  expect(second.candles.rows).toHaveLength(92);
  expect(other.requests.filter(({ path }) => path.includes('candles'))).toEqual([]);
});

test("a finished backtest's orders are fetched by one replica", async () => {
  const server = await loadDefinition('quantconnect');
  const { name, example } = server.tools.find((tool) => tool.name === 'read_backtest_orders');
  const [one, other] = await twoReplicas(server);
  const { orders } = await one.call(name, example);
  expect((await other.call(name, example)).orders).toEqual(orders);
  expect(other.requests.filter(({ path }) => path.includes('orders'))).toEqual([]);
});

testStoredEntries(async () => {
  const { env, port } = await startRedis();
  const redis = new Redis(port, '127.0.0.1');
  onTestFinished(() => redis.disconnect());
  const prefix = 'marketglass:';
  const entryAt = async (key) => [key.slice(prefix.length), await redis.get(key)];
  return {
    setup: { env },
    entries: async () => Object.fromEntries(await Promise.all((await redis.keys(`${prefix}cache:*`)).map(entryAt))),
    put: (key, value) => redis.set(prefix + key, value),
    putList: (key) =>
      redis
        .multi()
        .del(prefix + key)
        .rpush(prefix + key, 'x')
        .exec(),
  };
});

test("two replicas together stay under a venue's limit", async () => {
  const replicas = await twoReplicas(sampleVenueServer, { timing: { throttleWindowMs: 600 } });
  await Promise.all(Array.from({ length: 16 }, (_, n) => replicas[n % 2].call('get_value', { n })));
  const times = replicas.flatMap(({ requests }) => requests.map(({ sentAt }) => sentAt));
  expect(times).toHaveLength(16);
  expect(
    Math.max(...times.map((start) => times.filter((time) => time >= start && time < start + 300).length)),
  ).toBeLessThanOrEqual(5);
});

test('a 429 on one replica stops the other', async () => {
  const venue = () => new Response('', { status: 429, headers: { 'retry-after': '300' } });
  const [one, other] = await twoReplicas(sampleVenueServer, { venue });
  await one.failure('get_value');
  expect((await other.failure('get_value')).code).toBe('rate_limited');
  expect(other.requests).toEqual([]);
});

test('live data and keys are never written to Redis', async () => {
  const { env, port } = await startRedis();
  await (await connect(await loadDefinition('btse'), { env, timing: { throttleWindowMs: 9000 } })).call(
    'btse_get_open_orders',
  );
  const redis = new Redis(port, '127.0.0.1');
  const keys = await redis.keys('*');
  redis.disconnect();
  expect(new Set(keys.map((key) => key.split(':')[1]))).toEqual(new Set(['sent']));
});

test.each(['SIGKILL', 'SIGSTOP'])(
  'after Redis gets %s, reads go on with local limits and execute tools wait for it',
  async (signal) => {
    const redis = await startRedis();
    const limits = [{ counter: 'candles', window: 'minute', max: 2 }];
    const args = [
      '--policy',
      policyFile({ version: '1', default: 'allow', tools: { bitget_get_candles: { limits } } }),
    ];
    const { call, failure, raw } = await connect(await loadDefinition('bitget'), { env: redis.env, args });
    await call('backtest', BACKTEST);

    redis.child.kill(signal);
    expect(await failure('backtest', BACKTEST)).toMatchObject({ code: 'policy_denied', retryable: true });
    for (let count = 0; count < 2; count++) expect((await call('bitget_get_candles', CANDLES)).complete).toBe(true);
    expect((await failure('bitget_get_candles', CANDLES)).code).toBe('rate_limited');

    await redis.stop();
    await startRedis(redis.port);
    await vi.waitUntil(async () => !(await raw('backtest', BACKTEST)).isError, { timeout: 20_000, interval: 200 });
  },
);

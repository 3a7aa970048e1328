import { once } from 'node:events';
import { createServer } from 'node:tls';
import { connect } from '@marketglass/testing/connect';
import { freePort } from '@marketglass/testing/loopback';
import { runCommand } from '@marketglass/testing/programs';
import { startRedis } from '@marketglass/testing/redis';
import { sampleVenueServer } from '@marketglass/testing/sample-venue';
import { loadDefinition } from '@marketglass/testing/servers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { adminOf, startCluster } from './support/redis-cluster.ts';

const CANDLES = { symbol: 'BTCUSDT', timeframe: '1h', start: '2025-01-01', end: '2025-01-03' };

function captureLog() {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  return () => write.mock.calls.join('');
}

function redisFinding(env) {
  const { stdout } = runCommand('btse', ['--demo', '--json', 'doctor'], env);
  return JSON.parse(stdout).checks.find(({ check }) => check === 'Redis');
}

test('a Redis that has become a replica is logged, dialled again, and failed by doctor', async () => {
  const redis = await startRedis();
  const admin = adminOf(redis);
  const log = captureLog();
  const { call } = await connect(sampleVenueServer, { env: redis.env, timing: { throttleWindowMs: 9000 } });
  await call('get_value', { n: 1 });
  const connections = async () => Number(/total_connections_received:(\d+)/.exec(await admin.info('stats'))[1]);
  const before = await connections();

  await admin.replicaof('127.0.0.1', await freePort());
  await call('get_value', { n: 2 });
  expect(log()).toMatch(/Redis refused a command \(.*READONLY.*Reconnecting/);
  await vi.waitUntil(async () => (await connections()) > before, { timeout: 20_000 });
  expect(redisFinding(redis.env)).toMatchObject({
    status: 'failed',
    finding: expect.stringMatching(/write.*READONLY/),
  });
});

test('doctor fails a Redis that would evict limits once it is full', async () => {
  const redis = await startRedis(undefined, ['--maxmemory', '64mb', '--maxmemory-policy', 'volatile-lru']);
  expect(redisFinding(redis.env)).toMatchObject({ status: 'failed', finding: expect.stringMatching(/noeviction/) });
  await adminOf(redis).config('SET', 'maxmemory-policy', 'noeviction');
  expect(redisFinding(redis.env)).toMatchObject({ status: 'ok' });
});

test.each([1, 2])('replicas share budgets and candles through a cluster of %i', async (size) => {
  const nodes = await startCluster(size);
  const log = captureLog();
  const setup = { env: nodes[0].env, timing: { throttleWindowMs: 60_000 } };
  const [one, other] = await Promise.all([connect(sampleVenueServer, setup), connect(sampleVenueServer, setup)]);
  // The route allows five requests a window, of which we use four.
  for (let n = 0; n < 4; n++) await one.call('get_value', { n });
  expect((await other.failure('get_value', { n: 4 })).code).toBe('rate_limited');
  expect(other.requests).toEqual([]);

  const bitget = await loadDefinition('bitget');
  const [first, second] = await Promise.all([connect(bitget, setup), connect(bitget, setup)]);
  const { candles } = await first.call('bitget_get_candles', CANDLES);
  expect((await second.call('bitget_get_candles', CANDLES)).candles).toEqual(candles);
  expect(second.requests.filter(({ path }) => path.includes('candles'))).toEqual([]);
  expect(log()).toBe('');
});

test('rediss:// sends the server name', async () => {
  const names = [];
  const server = createServer({
    SNICallback(name, done) {
      names.push(name);
      done(new Error('There is no certificate.'));
    },
  });
  await once(server.listen(0, 'localhost'), 'listening');
  onTestFinished(() => server.close());
  const log = captureLog();
  const env = { MARKETGLASS_REDIS_URL: `rediss://localhost:${server.address().port}` };
  await (await connect(sampleVenueServer, { env })).call('get_value');
  expect(names[0]).toBe('localhost');
  expect(log()).toMatch(/Redis is out of reach/);
});

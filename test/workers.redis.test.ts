import { hash } from 'node:crypto';
import { appendFileSync, cpSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { runCommand } from '@marketglass/testing/programs';
import { startRedis } from '@marketglass/testing/redis';
import { scratchFolder } from '@marketglass/testing/scratch';
import { programOf } from '@marketglass/testing/servers';
import { crossOf } from '@marketglass/testing/strategies';
import { Queue } from 'bullmq';
import { expect, onTestFinished, test } from 'vitest';
import { inspect, resultOnThreads, SLOW_SWEEP, SWEEP, startServer, startWorker, until } from './support/workers.ts';

const KEY = 'a-made-up-secret-key';

/** Every command that reaches Redis from now on. */
async function watch(redis) {
  const monitor = await inspect(redis).admin.monitor();
  onTestFinished(() => monitor.disconnect());
  const commands = [];
  monitor.on('monitor', (_time, words, source) => commands.push({ words, source }));
  const named = (name, pattern) =>
    commands.filter(({ words }) => words[0].toLowerCase() === name && pattern.test(words.join(' ')));
  return { commands, named };
}

test('workers give the result of threads to the last digit, fetch candles once, and are sent no key', async () => {
  const redis = await startRedis();
  const { commands, named } = await watch(redis);
  const env = { ...redis.env, BITGET_SECRET_KEY: KEY };
  const [expected, lone, { call }, ...workers] = await Promise.all([
    resultOnThreads(),
    startServer(),
    startServer(env),
    startWorker(redis.env),
    startWorker(redis.env),
  ]);
  expect(await call(SWEEP, SLOW_SWEEP)).toEqual(expected);
  const results = () => named('eval', /:results:/);
  expect(new Set(results().map(({ source }) => source)).size).toBe(2);

  const slicesOfScript = results().length;
  expect(slicesOfScript).toBeGreaterThan(2);
  expect(named('hget', / data$/)).toHaveLength(2);

  const { ohlcv_json } = SLOW_SWEEP;
  const grid = {
    'fast.period': { from: 2, to: 41 },
    'slow.period': { from: 42, to: 71 },
    trailing_stop_pct: { from: 1, to: 40 },
  };
  const rules = { strategy_config: crossOf('ema', 5, 20), ohlcv_json, grid, walk_forward: {} };
  const [shared, alone] = await Promise.all([call(SWEEP, rules), lone.call(SWEEP, rules)]);
  expect(shared).toEqual(alone);
  expect(results().length).toBeGreaterThan(slicesOfScript);

  const { job_id } = await call(SWEEP, { ...SLOW_SWEEP, pine: `${SLOW_SWEEP.pine}// ${KEY}`, wait_seconds: 0 });
  expect((await call(SWEEP, { job_id, wait_seconds: 50 })).best).toEqual(expected.best);
  // The monitor writes bytes that are not text as escapes, and text as it is.
  expect(named('hset', /Slow/)).not.toEqual([]);
  expect(JSON.stringify(commands)).not.toContain(KEY);
  const { leftovers } = inspect(redis);
  await until(async () => (await leftovers()).length === 0);
  expect(await Promise.all(workers.map((worker) => worker.stop()))).toEqual([0, 0]);
});

test("a worker of another version gets none of a server's slices, and a script on the queue is only compiled", async () => {
  const redis = await startRedis();
  const { admin, slicesDone } = inspect(redis);
  const { named } = await watch(redis);
  const copy = scratchFolder();
  cpSync(dirname(programOf('bitget')), copy, { recursive: true, filter: (path) => !path.endsWith('.cache') });
  appendFileSync(join(copy, 'backtest-thread.js'), '\n// Another version.');
  const [expected, { call }, { build }] = await Promise.all([
    resultOnThreads(),
    startServer(redis.env),
    startWorker(redis.env, join(copy, 'main.js')),
  ]);
  expect(await call(SWEEP, SLOW_SWEEP)).toEqual(expected);
  expect(named('exists', /:workers$/)).toHaveLength(1);
  expect(named('hset', /:offer:/)).toEqual([]);

  const prefix = `{marketglass-${build}}`;
  const trace = join(copy, 'ran');
  const text = `process.getBuiltinModule('fs').writeFileSync(${JSON.stringify(trace)}, '')`;
  const plan = serialize({ source: { kind: 'pine', text, inputs: {}, overrides: {} }, sweep: {} });
  const data = serialize({ markets: [{ bars: { time: new Float64Array(9) } }] });
  await admin.hset(`${prefix}:offer:test`, { plan, data, dataHash: hash('sha256', data) });
  const queue = new Queue('slices', { connection: admin, prefix });
  await queue.add('slice', { work: 'test', from: 0, to: 1 });
  await until(slicesDone);
  const [[, [, result]]] = await admin.xrangeBuffer(`${prefix}:results:test`, '-', '+');
  expect(deserialize(result)).toMatchObject({ code: 'invalid_input' });
  expect(existsSync(trace)).toBe(false);
  await queue.close();
});

test('a worker says what it lacks', () => {
  expect(runCommand('bitget', ['worker'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('needs MARKETGLASS_REDIS_URL'),
  });
});

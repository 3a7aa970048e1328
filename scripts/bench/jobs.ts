// A small sweep beside a large one, two workers against two threads, and what workers ask of Redis.
// Needs Linux, and redis-server on the PATH.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import { namesOf } from '@marketglass/jobs/queue/names';
import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { programOf } from '@marketglass/testing/servers';
import { startWorkerProgram } from '@marketglass/testing/worker-program';
import { Redis } from 'ioredis';
import { median, medianMs, peakMegabytes, requireTarget, timed } from '../support/measure.ts';
import { printQueueCosts, usedBy } from './queue-costs.ts';
import { SMA_CROSS, scratchFile, startServer, THOUSAND_PAIRS } from './workbench.ts';

const SWEEP = 'run_parameter_sweep';
const ROUNDS = 3;
const SMALL_ROUNDS = 21;

const study = { ...SMA_CROSS, ohlcv_file: scratchFile('jobs.csv', toCsv(randomWalk('jobs', 26_279))) };
const SMALL = { ...study, grid: { 'fast.period': [5, 10, 15, 20], 'slow.period': [30, 40, 50, 60] } };
const LARGE = { ...study, grid: { ...THOUSAND_PAIRS, trailing_stop_pct: { from: 1, to: 30 } } };

type Server = Awaited<ReturnType<typeof startServer>>;

async function smallBesideLarge(server: Server): Promise<void> {
  const small = () => server.call(SWEEP, SMALL);
  await medianMs(SMALL_ROUNDS, small);
  const aloneMs = await medianMs(SMALL_ROUNDS, small);
  const times: number[] = [];
  while (times.length < SMALL_ROUNDS) {
    const { job_id } = await server.call(SWEEP, { ...LARGE, wait_seconds: 0.2 });
    if (!job_id) throw new Error('the large sweep is too quick for this benchmark');
    // Only a small sweep that the large one outlasts is counted.
    while (times.length < SMALL_ROUNDS) {
      const { ms } = await timed(small);
      if ((await server.call(SWEEP, { job_id })).status !== 'running') break;
      times.push(ms);
    }
    await server.call(SWEEP, { job_id, cancel: true });
  }
  const ratio = median(times) / aloneMs;
  const beside = `${median(times).toFixed(0)} ms beside a large one (slowest ${Math.max(...times).toFixed(0)})`;
  console.log(`A small sweep: ${aloneMs.toFixed(0)} ms alone, ${beside}: ${ratio.toFixed(1)} times.`);
  requireTarget(ratio <= 5, 'a small sweep beside a large one in at most 5 times its own time');
}

async function workersAgainstThreads(onThreads: Server, url: string): Promise<void> {
  const env = { MARKETGLASS_REDIS_URL: url };
  const start = () => startWorkerProgram(programOf('bitget'), env);
  const workers = await Promise.all([start(), start()]);
  const [{ build, child }] = workers;
  const onWorkers = await startServer('bitget', { variables: { ...env, MARKETGLASS_THREADS: '2' } });
  const redis = new Redis(url);
  const sweep = (server: Server) => timed(() => server.call(SWEEP, LARGE));
  try {
    await sweep(onThreads);
    const first = await usedBy(redis, () => sweep(onWorkers));
    const threadTimes: number[] = [];
    const workerTimes: number[] = [];
    const later = await usedBy(redis, async () => {
      for (let round = 0; round < ROUNDS; round++) {
        const local = await sweep(onThreads);
        const shared = await sweep(onWorkers);
        requireTarget(isDeepStrictEqual(shared.value, local.value), 'the same result from workers and threads');
        threadTimes.push(local.ms);
        workerTimes.push(shared.ms);
      }
    });
    const slower = median(workerTimes) / median(threadTimes) - 1;
    const candleBytes = (first.bytesOut - later.bytesOut / ROUNDS) / workers.length;
    console.log(`A large sweep: ${median(threadTimes).toFixed(0)} ms on two threads.`);
    console.log(
      `On two one-thread workers: ${median(workerTimes).toFixed(0)} ms, ${(100 * slower).toFixed(1)}% slower.`,
    );
    console.log(`Each worker was sent ${(candleBytes / 1e6).toFixed(2)} MB of candles, once.`);
    console.log(`A worker peaked at ${peakMegabytes(child.pid).toFixed(0)} MB.`);
    const { prefix, queue } = namesOf(build);
    requireTarget(Number(await redis.get(`${prefix}:${queue}:id`)) > 2 * (ROUNDS + 1), 'sweeps that the workers did');
    requireTarget(slower < 0.15, 'two one-thread workers under 15% slower than two threads');
    await printQueueCosts(redis, build, workers.length);
  } finally {
    redis.disconnect();
    await Promise.all([onWorkers.close(), ...workers.map((worker) => worker.stop())]);
  }
}

const probe = createServer().listen(0, '127.0.0.1');
await once(probe, 'listening');
const { port } = probe.address() as AddressInfo;
await once(probe.close(), 'close');
const redisServer = spawn('redis-server', ['--bind', '127.0.0.1', '--port', `${port}`, '--save', ''], {
  stdio: 'ignore',
});
const server = await startServer('bitget', { variables: { MARKETGLASS_THREADS: '2' } });
try {
  await smallBesideLarge(server);
  await workersAgainstThreads(server, `redis://127.0.0.1:${port}`);
} finally {
  await server.close();
  redisServer.kill();
}

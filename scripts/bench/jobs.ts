// A small sweep beside a large one, two workers against two threads, and what workers ask of Redis.
// Needs Linux, and redis-server on the PATH.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { programOf } from '@marketglass/testing/servers';
import { startWorkerProgram } from '@marketglass/testing/worker-program';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { Redis } from 'ioredis';
import { cpuMs, median, medianMs, peakMegabytes, requireTarget, timed } from '../support/measure.ts';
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

/** What Redis has done so far. Commands include those that its scripts run. */
async function countersOf(redis: Redis) {
  const info = await redis.info('all');
  const read = (name: string) => Number(new RegExp(`^${name}:([\\d.]+)`, 'm').exec(info)?.[1]);
  return {
    commands: read('total_commands_processed'),
    cpuMs: 1000 * (read('used_cpu_sys') + read('used_cpu_user')),
    bytesOut: read('total_net_output_bytes'),
  };
}

async function usedBy(redis: Redis, work: () => Promise<unknown>) {
  const before = await countersOf(redis);
  await work();
  const after = await countersOf(redis);
  return {
    commands: after.commands - before.commands,
    cpuMs: after.cpuMs - before.cpuMs,
    bytesOut: after.bytesOut - before.bytesOut,
  };
}

async function workersAgainstThreads(onThreads: Server, url: string): Promise<void> {
  const env = { MARKETGLASS_REDIS_URL: url };
  const workers = await Promise.all([1, 2].map(() => startWorkerProgram(programOf('bitget'), env)));
  const onWorkers = await startServer('bitget', { variables: { ...env, MARKETGLASS_THREADS: '2' } });
  const redis = new Redis(url);
  const slicesDone = async () => Number(await redis.get(`{marketglass-${workers[0]?.build}}:slices:id`));
  const sweep = (server: Server, args: RawArguments = LARGE) => timed(() => server.call(SWEEP, args));
  try {
    await sweep(onThreads);
    const first = await usedBy(redis, () => sweep(onWorkers));
    const slicesBefore = await slicesDone();
    const rounds: {
      threadsMs: number;
      workersMs: number;
      commands: number;
      cpuMs: number;
      bytesOut: number;
      serverMs: number;
    }[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const local = await sweep(onThreads);
      const serverBefore = cpuMs(onWorkers.pid);
      let workersMs = 0;
      const used = await usedBy(redis, async () => {
        const shared = await sweep(onWorkers);
        workersMs = shared.ms;
        requireTarget(isDeepStrictEqual(shared.value, local.value), 'the same result from workers and threads');
      });
      rounds.push({ threadsMs: local.ms, workersMs, serverMs: cpuMs(onWorkers.pid) - serverBefore, ...used });
    }
    const slices = ((await slicesDone()) - slicesBefore) / ROUNDS;
    const typical = (key: keyof (typeof rounds)[number]) => median(rounds.map((round) => round[key]));
    const slower = typical('workersMs') / typical('threadsMs') - 1;
    const idle = await usedBy(redis, () => setTimeout(5000));
    const each = (key: keyof (typeof rounds)[number], digits: number) => (typical(key) / slices).toFixed(digits);
    console.log(
      `A large sweep: ${typical('threadsMs').toFixed(0)} ms on two threads, ${typical('workersMs').toFixed(0)} ms on two one-thread workers: ${(100 * slower).toFixed(1)}% slower.`,
    );
    console.log(
      `It took ${slices.toFixed(0)} slices. For each, Redis ran ${each('commands', 0)} commands in ${each('cpuMs', 2)} ms of CPU, and sent ${each('bytesOut', 0)} bytes.`,
    );
    console.log(
      `The server used ${typical('serverMs').toFixed(0)} ms of CPU for each sweep, its own share of the combinations included.`,
    );
    console.log(
      `Each worker was first sent ${((first.bytesOut - typical('bytesOut')) / 2e6).toFixed(2)} MB of candles, and peaked at ${peakMegabytes(workers[0]?.child.pid).toFixed(0)} MB.`,
    );
    console.log(`An idle worker costs Redis ${(idle.commands / 10).toFixed(1)} commands a second.`);
    requireTarget(slices > 2, 'a sweep that the workers did');
    requireTarget(slower < 0.15, 'two one-thread workers under 15% slower than two threads');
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

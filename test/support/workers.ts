import { lazy } from '@marketglass/core/lazy';
import { connectByStdio } from '@marketglass/testing/clients';
import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { callsOn } from '@marketglass/testing/results';
import { unlimited } from '@marketglass/testing/scratch';
import { programOf } from '@marketglass/testing/servers';
import { startWorkerProgram } from '@marketglass/testing/worker-program';
import { Redis } from 'ioredis';
import { onTestFinished, vi } from 'vitest';

export const SWEEP = 'run_parameter_sweep';

/** Its loop cannot be shared between combinations, which keeps the sweep long enough for workers. `unused` makes ties. */
const pine = `//@version=6
strategy("Slow")
length = input.int(10)
unused = input.int(1)
total = 0.0
for step = 1 to 150
    total += math.log(close + step * length)
average = ta.sma(total, length)
if ta.crossover(total, average)
    strategy.entry("Long", strategy.long)
if ta.crossunder(total, average)
    strategy.close("Long")
`;

export const SLOW_SWEEP = {
  pine,
  ohlcv_json: toCsv(randomWalk('workers', 1000)),
  grid: { length: { from: 5, to: 44 }, unused: [1, 2, 3] },
  walk_forward: { folds: 2, train_spans: 1 },
  top: 15,
};

export async function startServer(env = {}, args = ['--demo']) {
  const client = await connectByStdio([programOf('bitget'), ...unlimited(), ...args], env);
  onTestFinished(() => client.close());
  return { client, ...callsOn(client) };
}

export async function startWorker(env: Record<string, string>, program = programOf('bitget')) {
  const worker = await startWorkerProgram(program, env);
  onTestFinished(async () => {
    await worker.stop('SIGKILL');
  });
  return worker;
}

/** What a server with no Redis gives for the slow sweep. */
export const resultOnThreads = lazy(async () => (await startServer()).call(SWEEP, SLOW_SWEEP));

export const until = (condition: () => Promise<unknown>) => vi.waitUntil(condition, { timeout: 50_000, interval: 10 });

export function inspect({ port }: { port: number }) {
  const admin = new Redis(port, '127.0.0.1').on('error', () => {});
  onTestFinished(() => admin.disconnect());
  const streams = async () => await admin.keys('{marketglass-*}:results:*');
  return {
    admin,
    /** Each finished slice is one entry of a stream. BullMQ's own streams are written by its scripts. */
    async slicesDone() {
      const lengths = await Promise.all((await streams()).map((key) => admin.xlen(key)));
      return lengths.reduce((sum, length) => sum + length, 0);
    },
    /** The candles, results and slices that Redis holds. */
    leftovers: async () => (await admin.keys('{marketglass-*')).filter((key) => /offer|results|\w{32}-\d+$/.test(key)),
  };
}

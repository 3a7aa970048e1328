// What the queue itself costs Redis and a server, on slices that take no work.
import { setTimeout } from 'node:timers/promises';
import { namesOf } from '@marketglass/jobs/queue/names';
import { Posting } from '@marketglass/jobs/queue/posting';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';

const SLICES = 1000;
const IDLE_SECONDS = 4;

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

export async function usedBy(redis: Redis, work: () => Promise<unknown>) {
  const before = await countersOf(redis);
  await work();
  const after = await countersOf(redis);
  return {
    commands: after.commands - before.commands,
    cpuMs: after.cpuMs - before.cpuMs,
    bytesOut: after.bytesOut - before.bytesOut,
  };
}

/** A worker refuses each of these slices at once, since the script is empty. The queue treats that as any other result. */
export async function printQueueCosts(redis: Redis, build: string, workers: number): Promise<void> {
  const idle = await usedBy(redis, () => setTimeout(1000 * IDLE_SECONDS));
  const names = namesOf(build);
  const queue = new Queue(names.queue, { connection: redis, prefix: names.prefix });
  const plan = { source: { kind: 'pine', text: '', inputs: {}, overrides: {} }, sweep: {} };
  const posting = new Posting({ redis, queue, names }, undefined, plan, { markets: [{ bars: { time: [0] } }] });
  const slices = Array.from({ length: SLICES }, (_, from) => ({ from, to: from + 1 }));
  const ownCpu = process.cpuUsage();
  const used = await usedBy(redis, async () => {
    await posting.ensureQueued(slices, 1);
    for (let done = 0; done < SLICES; done += (await posting.collect()).length) await setTimeout(25);
  });
  const { user, system } = process.cpuUsage(ownCpu);
  await queue.close();
  const each = (total: number, digits: number) => (total / SLICES).toFixed(digits);
  console.log(`An idle worker costs Redis ${(idle.commands / IDLE_SECONDS / workers).toFixed(0)} commands a second.`);
  console.log(`A slice costs Redis ${each(used.commands, 0)} commands and ${each(used.cpuMs, 2)} ms of CPU.`);
  console.log(`It costs its server ${each((user + system) / 1000, 2)} ms of CPU.`);
}

import { freePort } from '@marketglass/testing/loopback';
import { startRedis } from '@marketglass/testing/redis';
import { Redis } from 'ioredis';
import { onTestFinished, vi } from 'vitest';

export function adminOf({ port }: { port: number }) {
  const redis = new Redis(port, '127.0.0.1');
  onTestFinished(() => redis.disconnect());
  return redis;
}

export async function startCluster(size: number) {
  const nodes = [];
  for (let node = 0; node < size; node++) {
    const busPort = await freePort();
    const redis = await startRedis(undefined, ['--cluster-enabled', 'yes', '--cluster-port', `${busPort}`]);
    const admin = adminOf(redis);
    const slots = 16384 / size;
    await admin.cluster('ADDSLOTSRANGE', node * slots, (node + 1) * slots - 1);
    await nodes[0]?.admin.cluster('MEET', '127.0.0.1', redis.port, busPort);
    nodes.push({ ...redis, admin });
  }
  for (const { admin } of nodes) {
    await vi.waitUntil(async () => (await admin.cluster('INFO')).includes('cluster_state:ok'), { timeout: 30_000 });
  }
  return nodes;
}

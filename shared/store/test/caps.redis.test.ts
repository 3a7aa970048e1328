import { startRedis } from '@marketglass/testing/redis';
import { expect, onTestFinished, test } from 'vitest';
import { openRedis } from '../src/redis-connection.ts';
import { RedisTier } from '../src/redis-tier.ts';

test('a kind over its cap loses its least recently used entries, and nothing else goes', async () => {
  const { env } = await startRedis();
  const redis = await openRedis(env.MARKETGLASS_REDIS_URL, { keyPrefix: 'marketglass:' }, expect.unreachable);
  onTestFinished(() => redis.disconnect());
  const tier = new RedisTier(redis);
  const write = (kind, key, megabytes) => tier.write({ kind, key }, { json: `"${'x'.repeat(megabytes * 1e6)}"` });
  const isKept = async (kind, key) => (await tier.read({ kind, key })) !== undefined;
  await redis.set('calls:ann', 9, 'PX', 60_000);
  await write('runs', 'run', 1);

  // Funding's cap is 25 MB. An entry that is written twice counts once.
  for (const key of ['old', 'old', 'unused']) await write('funding', key, 10);
  expect(await isKept('funding', 'old')).toBe(true);
  await write('funding', 'new', 10);
  await write('funding', 'larger than the cap', 26);

  const kept = await Promise.all(['old', 'unused', 'new', 'larger than the cap'].map((key) => isKept('funding', key)));
  expect(kept).toEqual([true, false, true, false]);
  expect([await isKept('runs', 'run'), await redis.get('calls:ann')]).toEqual([true, '9']);
});

import { CodedError } from '@marketglass/core/errors';
import { redact } from '@marketglass/core/secrets';
import type { RedisConnection } from '@marketglass/store/redis-connection';
import type { App } from '../app.ts';
import { asCodedError } from '../result.ts';
import { toTable } from '../table.ts';
import { formatTable } from './print.ts';
import { print } from './stdout.ts';

async function checkRedis(redis: RedisConnection): Promise<string> {
  const unfit = (problem: string) => new CodedError('not_configured', problem);
  if (!(await redis.ping().catch(() => undefined))) {
    throw unfit('It does not answer. Check MARKETGLASS_REDIS_URL and that Redis is running.');
  }
  await redis.set('doctor', 1, 'PX', 1000).catch((error: Error) => {
    throw unfit(`It answers, but refuses a write: ${error.message}`);
  });
  const memory = await redis.info('memory').catch(() => '');
  const policy = /^maxmemory:[1-9]/m.test(memory) && /^maxmemory_policy:(\S+)/m.exec(memory)?.[1];
  if (policy && policy !== 'noeviction') {
    throw unfit(`Once full, its policy ${policy} would evict limits and jobs. Set maxmemory-policy to noeviction.`);
  }
  return 'answers, and takes writes';
}

export async function run(app: App): Promise<number> {
  const { whole, runtime } = await app.load();
  const { definition, venue } = await whole();
  const connection = await app.redis();
  const redis = connection ? [{ name: 'Redis', run: () => checkRedis(connection) }] : [];
  const checks = [];
  // Redis comes first, since a venue's check would make a replica drop the connection.
  for (const { name, run } of [...redis, ...definition.checks]) {
    try {
      checks.push({ check: name, status: 'ok', finding: redact(await run(venue, runtime)) });
    } catch (error) {
      checks.push({ check: name, status: 'failed', finding: redact(asCodedError(error).message) });
    }
  }
  const { demo, json } = app.options;
  const lines = [
    ...(demo ? ['Demo mode: these checks ran on the simulated venue.'] : []),
    ...formatTable(toTable(checks)),
  ];
  print(json ? JSON.stringify({ ...(demo && { demo }), checks }) : lines.join('\n'));
  return checks.every(({ status }) => status === 'ok') ? 0 : 1;
}

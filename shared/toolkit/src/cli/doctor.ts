import { CodedError } from '@marketglass/core/errors';
import { redact } from '@marketglass/core/secrets';
import type { App } from '../app.ts';
import { asCodedError } from '../result.ts';
import { toTable } from '../table.ts';
import { formatTable, print } from './print.ts';

async function checkRedis(app: App): Promise<string> {
  const reply = await (await app.redis())?.ping().catch(() => undefined);
  if (reply) return 'answers';
  throw new CodedError('not_configured', 'It does not answer. Check MARKETGLASS_REDIS_URL and that Redis is running.');
}

export async function run(app: App): Promise<number> {
  const { definition, venue, runtime } = await app.load();
  const redis = app.options.redisUrl ? [{ name: 'Redis', run: () => checkRedis(app) }] : [];
  const checks = [];
  for (const { name, run } of [...definition.checks, ...redis]) {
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

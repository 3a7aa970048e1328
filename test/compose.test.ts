import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '@marketglass/testing/servers';
import { expect, test } from 'vitest';
import { parse } from 'yaml';

test("the compose file's Redis never evicts, so callers' limits and jobs outlast a full memory", () => {
  const { services } = parse(readFileSync(join(ROOT, 'compose.yaml'), 'utf8'), { merge: true });
  expect(services.redis.command.join(' ')).toContain('--maxmemory-policy noeviction');
});

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@marketglass/testing/scratch';
import { ROOT } from '@marketglass/testing/servers';
import { expect, test } from 'vitest';

const using = (module) => `export * as used from '${module}';\n`;

test.each([
  ['servers/btse/src/a.ts', using('../../bitget/src/main.ts'), true],
  ['servers/btse/src/a.ts', using('@marketglass/bitget/src/main.ts'), true],
  ['servers/btse/src/a.ts', using('undici'), true],
  ['servers/btse/src/a.ts', using('ccxt'), true],
  ['shared/tools/src/a.ts', "export const load = () => import('node:https');\n", true],
  ['shared/tools/src/a.ts', "export const read = () => fetch('a');\n", true],
  ['shared/backtest/src/a.ts', using('node:fs/promises'), true],
  ['shared/backtest/src/a.ts', using('@marketglass/gate/client'), true],
  ['shared/backtest/src/a.ts', using('@marketglass/core/allowed-files'), true],
  ['shared/backtest/src/a.ts', using('@marketglass/core/bars'), false],
  ['servers/btse/src/a.ts', using('@marketglass/gate/client'), false],
])('lint on %s with %j: refused is %s', (path, text, isRefused) => {
  const cwd = scratchFolder({
    [path]: text,
    'biome.json': readFileSync(join(ROOT, 'biome.json')),
    '.gitignore': 'dist',
  });
  const { status, stderr } = spawnSync(join(ROOT, 'node_modules/.bin/biome'), ['lint', path], {
    cwd,
    encoding: 'utf8',
  });
  expect([status, /noRestricted/.test(stderr)], stderr).toEqual([Number(isRefused), isRefused]);
});

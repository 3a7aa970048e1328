import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '@marketglass/testing/servers';
import { expect, test } from 'vitest';

const manifestOf = (folder) => JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'));
const foldersIn = (parent) => readdirSync(join(ROOT, parent)).map((name) => join(parent, name));

const PACKAGES = manifestOf('.')
  .workspaces.flatMap((pattern) => (pattern.endsWith('/*') ? foldersIn(dirname(pattern)) : pattern))
  .filter((folder) => existsSync(join(ROOT, folder, 'package.json')));

test.each(PACKAGES)('%s names each of its exports', (folder) => {
  const { exports } = manifestOf(folder);
  // A library with no list of exports would offer every file.
  if (folder.startsWith('shared/')) expect(exports).toBeDefined();
  expect(Object.keys(exports ?? {}).filter((name) => name.includes('*'))).toEqual([]);
});

test.each(PACKAGES)('%s has the tasks that Turborepo runs', (folder) => {
  expect(Object.keys(manifestOf(folder).scripts)).toEqual(expect.arrayContaining(['typecheck', 'lint', 'test']));
});

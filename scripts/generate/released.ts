import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Surface } from './surface.ts';

export const surfacePath = (server: string) => `servers/${server}/surface.json`;

function git(root: string, ...args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync('git', args, { cwd: root, encoding: 'utf8', maxBuffer: 1e8 });
  if (status !== 0) throw new Error(`git ${args[0]} failed, so released names cannot be checked: ${error ?? stderr}`);
  return stdout;
}

/** Every version of the matching files that a commit has held. A copy of the sources without `.git` has none. */
function committedVersions(root: string, pattern: string): { path: string; blob: string }[] {
  if (!existsSync(join(root, '.git'))) return [];
  const changes = git(root, 'log', '--format=', '--raw', '--no-abbrev', '--no-renames', '--diff-filter=AM', pattern);
  return [...changes.matchAll(/(\w+) [AM]\t(.+)$/gm)].map(([, blob = '', path = '']) => ({ path, blob }));
}

/** The servers that any commit has held, whether or not they are still here. */
export function releasedServers(root: string): string[] {
  const paths = committedVersions(root, `:(glob)${surfacePath('*')}`).map(({ path }) => path);
  return [...new Set(paths.map((path) => path.split('/')[1] ?? ''))];
}

/** Every surface that a server has had. Most come from git, so that deleting or editing the file hides no break. */
export function releasedSurfaces(root: string, server: string): Surface[] {
  const path = surfacePath(server);
  const committed = committedVersions(root, `:(glob)${path}`).map(({ blob }) => git(root, 'cat-file', 'blob', blob));
  const onDisk = existsSync(join(root, path)) ? [readFileSync(join(root, path), 'utf8')] : [];
  return [...new Set([...committed, ...onDisk])].map((text) => JSON.parse(text));
}

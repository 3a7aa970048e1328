import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { scratchFolder } from './scratch.ts';
import { ROOT } from './servers.ts';

/** The environment without what `npm run` and Vitest add, so that a copy cannot use this checkout's programs and settings. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|local_prefix|^VITEST/.test(name)),
  ),
  PATH: process.env.PATH?.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':'),
  // Packages that npm has cached are checked against their hashes, so asking the registry again proves nothing.
  npm_config_prefer_offline: 'true',
};

export function run(cwd: string, program: string, ...args: string[]): string {
  return stripVTControlCharacters(execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }));
}

/** Copies the sources to a scratch folder, with nothing installed or built. */
export function bareCopy(): string {
  const folder = scratchFolder();
  const made = ['node_modules', 'dist', '.turbo', '.git', 'release'];
  cpSync(ROOT, folder, { recursive: true, filter: (path) => !made.includes(basename(path)) });
  return folder;
}

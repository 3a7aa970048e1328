import { accessSync, chmodSync, constants } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { Check } from '@marketglass/core/check';
import { CodedError } from '@marketglass/core/errors';

export interface Installation {
  deno: string;
  /** The path of pyodide.mjs. */
  pyodide: string;
  pyodideFolder: string;
  pyodideVersion: string;
}

const { platform, arch } = process;
const DENO_PACKAGE = `@deno/${platform}-${arch}${platform === 'linux' ? '-glibc' : ''}`;

/** The binary is taken from its platform's package, since the `deno` package holds it only after an install script. */
function findDeno(require: NodeJS.Require): string {
  const besideDeno = createRequire(require.resolve('deno/package.json'));
  const path = besideDeno.resolve(`${DENO_PACKAGE}/${platform === 'win32' ? 'deno.exe' : 'deno'}`);
  try {
    accessSync(path, constants.X_OK);
  } catch {
    chmodSync(path, 0o755);
  }
  return path;
}

export function findSandbox(): Installation {
  const require = createRequire(import.meta.url);
  try {
    const pyodide = require.resolve('pyodide/pyodide.mjs');
    const { version } = require('pyodide/package.json') as { version: string };
    return { deno: findDeno(require), pyodide, pyodideFolder: dirname(pyodide), pyodideVersion: version };
  } catch (cause) {
    const problem = 'The strategy sandbox is not installed, and strategies never run without it.';
    const needs = 'It needs the optional packages deno and pyodide, on Linux with glibc, macOS or Windows:';
    const advice = 'reinstall with "npm install --include=optional". The other tools work without it.';
    throw new CodedError('not_configured', `${problem} ${needs} ${advice}`, { cause });
  }
}

export const sandboxCheck: Check<unknown> = {
  name: 'Sandbox',
  run: async () => `installed, with Pyodide ${findSandbox().pyodideVersion}`,
};

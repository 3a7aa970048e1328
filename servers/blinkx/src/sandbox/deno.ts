import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { LIMITS } from '../limits.ts';
import type { Installation } from './installation.ts';

export const OUT_OF_MEMORY_CODE = 86;

const WATCHDOG = new URL('./guest/watchdog.mjs', import.meta.url);
const INTERPRETER = new URL('./guest/interpreter.mjs', import.meta.url);
const OUTBOX = new URL('./guest/outbox.mjs', import.meta.url);
const WASM_PAGES_PER_MB = 16;

/** Starts Deno with no permission but to read the interpreter's own files, which it gives up once they are loaded. */
export function startDeno(
  { deno, pyodide, pyodideFolder }: Installation,
  task: 'snapshot' | 'strategy',
  input: Uint8Array,
): ChildProcessWithoutNullStreams {
  const readable = [pyodideFolder, fileURLToPath(INTERPRETER), fileURLToPath(OUTBOX)].map((path) =>
    path.replaceAll(',', ',,'),
  );
  const setup = {
    task,
    interpreter: INTERPRETER.href,
    pyodideUrl: pathToFileURL(pyodide).href,
    pyodideFolder,
    inputBytes: input.length,
    maxResidentBytes: LIMITS.processMegabytes * 2 ** 20,
    outOfMemoryCode: OUT_OF_MEMORY_CODE,
  };
  const flags = [
    '--no-prompt',
    '--no-config',
    '--no-remote',
    '--no-npm',
    '--no-lock',
    '--no-code-cache',
    '--quiet',
    `--allow-read=${readable.join(',')}`,
    `--v8-flags=--wasm-max-mem-pages=${LIMITS.pythonMegabytes * WASM_PAGES_PER_MB}`,
  ];
  // Web storage and the Cache API write to these folders with no permission. Beneath a file, none can be created.
  const nowhere = join(pyodide, 'nowhere');
  const env = {
    ...Object.fromEntries(['DENO_DIR', 'TMPDIR', 'TMP', 'TEMP'].map((name) => [name, nowhere])),
    DENO_NO_UPDATE_CHECK: '1',
    DENO_NO_PACKAGE_JSON: '1',
    NO_COLOR: '1',
    TZ: 'Asia/Kolkata',
  };
  const args = ['run', ...flags, fileURLToPath(WATCHDOG), JSON.stringify(setup)];
  const child = spawn(deno, args, { env, cwd: pyodideFolder, windowsHide: true });
  // A child that ends early is reported by its exit, not by the write that it missed.
  child.stdin.on('error', () => {});
  child.stdin.write(input);
  return child;
}

/** Collects the start of Deno's stderr, without the watchdog's heartbeat. Returns a function that reads it. */
export function collectStderr(child: ChildProcessWithoutNullStreams): () => string {
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    stderr = (stderr + chunk.replaceAll('\0', '')).slice(0, 2000);
  });
  return () => stderr;
}

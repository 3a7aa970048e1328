import { hash } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, readFile, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { LIMITS } from '../limits.ts';
import { collectStderr, startDeno } from './deno.ts';
import type { Installation } from './installation.ts';

const GUEST_MODULES = [
  new URL('./guest/_channel.py', import.meta.url),
  new URL('./guest/_environment.py', import.meta.url),
  new URL('./guest/_event_loop.py', import.meta.url),
  new URL('./guest/_runner.py', import.meta.url),
  new URL('./guest/_sdk.py', import.meta.url),
  new URL('./guest/_strategy_api.py', import.meta.url),
];

async function makeSnapshot(installation: Installation, modules: Uint8Array, signal: AbortSignal): Promise<Buffer> {
  signal.throwIfAborted();
  const child = startDeno(installation, 'snapshot', modules);
  const errors = collectStderr(child);
  const kill = () => child.kill('SIGKILL');
  const timer = setTimeout(kill, LIMITS.startSeconds * 1000);
  signal.addEventListener('abort', kill);
  try {
    const [snapshot, [code]] = await Promise.all([buffer(child.stdout), once(child, 'close')]);
    if (code === 0) return snapshot;
    throw new CodedError('not_configured', `The strategy sandbox could not start Python: ${quote(errors())}.`);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', kill);
  }
}

async function saveSnapshot(path: string, snapshot: Buffer): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await writeFileAtomic(path, snapshot);
  // The library does not notice a write that a full disk cut short, and half a snapshot would fail every later run.
  if ((await stat(path)).size !== snapshot.length) await rm(path);
}

/**
 * Loads the memory image of a Python that has started but has run no strategy. Restoring it is ten times quicker than starting.
 * It is kept in node_modules/.cache, which only those who could change the server's own code can write to.
 */
export async function loadSnapshot(installation: Installation, signal: AbortSignal): Promise<Uint8Array> {
  const sources = GUEST_MODULES.map(async (url) => [basename(url.pathname), await readFile(url, 'utf8')]);
  const modules = JSON.stringify(Object.fromEntries(await Promise.all(sources)));
  const name = `python-${installation.pyodideVersion}-${hash('sha256', modules).slice(0, 16)}.snapshot`;
  const path = join(installation.pyodideFolder, '../.cache/marketglass', name);
  const kept = await readFile(path).catch(() => undefined);
  if (kept) return kept;
  const snapshot = await makeSnapshot(installation, Buffer.from(modules), signal);
  // On a read-only disk each server process makes its own.
  await saveSnapshot(path, snapshot).catch(() => {});
  return snapshot;
}

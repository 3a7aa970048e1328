import { lstat, unlink, writeFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { codeOf, ignoreMissing, OWNER_ONLY_FILE } from './folder.ts';

/** A write takes milliseconds, so an older lock was left by a killed process. Breaking a live one could only cost a fetch. */
const STALE_MS = 3000;
const RETRY_MS = 5;

const release = (path: string) => unlink(path).catch(ignoreMissing);

async function take(path: string): Promise<void> {
  for (;;) {
    try {
      return await writeFile(path, '', { flag: 'wx', mode: OWNER_ONLY_FILE });
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
    const held = await lstat(path).catch(ignoreMissing);
    if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_MS) await release(path);
    else await setTimeout(RETRY_MS);
  }
}

/** Runs `work` while no other process holds the lock file. */
export async function withLock(path: string, work: () => Promise<void>): Promise<void> {
  await take(path);
  try {
    await work();
  } finally {
    await release(path);
  }
}

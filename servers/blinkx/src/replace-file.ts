import { randomUUID } from 'node:crypto';
import { rename, writeFile } from 'node:fs/promises';

/** By way of a new file, so that no reader sees half of it and an old file's looser mode is not kept. */
export async function replaceFile(path: string, content: string | Uint8Array, mode?: number): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, content, { mode, flag: 'wx' });
  await rename(draft, path);
}

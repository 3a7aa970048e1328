import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { lazy } from '@marketglass/core/lazy';

/** A hash of this program's own files. Another Node or processor may round differently, so it covers those too. */
const buildHash = lazy(async () => {
  const folder = dirname(fileURLToPath(import.meta.url));
  const hash = createHash('sha256').update(`${process.version} ${process.arch}`);
  const files = (await readdir(folder)).filter((name) => /\.(js|wasm)$/.test(name)).sort();
  for (const name of files) hash.update(await readFile(join(folder, name)));
  return hash.digest('hex').slice(0, 16);
});

/** The names in Redis. Each holds the build's hash, so that two versions never meet. The braces are a cluster's hash tag. */
export function namesOf(build: string) {
  const prefix = `{marketglass-${build}}`;
  return {
    build,
    prefix,
    queue: 'slices',
    /** Exists while any worker is alive. */
    workers: `${prefix}:workers`,
    /** A hash with the fields of `Offer`. Deleting it cancels the work. */
    offer: (work: string) => `${prefix}:offer:${work}`,
    /** A stream with an entry for each slice that is done. */
    results: (work: string) => `${prefix}:results:${work}`,
  };
}

export const queueNames = async () => namesOf(await buildHash());

export type QueueNames = ReturnType<typeof namesOf>;

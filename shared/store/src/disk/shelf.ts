import { hash } from 'node:crypto';
import { appendFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DAY, MINUTE } from '@marketglass/core/time';
import cacache from 'cacache';
import type { KindRules } from '../kinds.ts';
import {
  closeToOthers,
  ignoreMissing,
  isOwnFolder,
  listOwn,
  makeOwnFolder,
  OWNER_ONLY_FILE,
  removeWithFolder,
} from './folder.ts';
import { withLock } from './lock.ts';

const BLOCK_BYTES = 4096;
/** Beside its content, an entry has an index file, and a folder for each of the two. */
const EXTRA_BLOCKS = 3;
/** A sweep leaves this share of the cap free, and the next one comes when that much has been written. */
const HEADROOM = 0.1;
/** A file that no entry names may belong to a write under way, until it is this old. */
const ABANDONED_AFTER_MS = MINUTE;

/** A sweep empties both files. `written` then grows with each write, and `swept` keeps the time of the sweep. */
const MARKS = ['written', 'swept'] as const;

const blocksOf = (bytes: number) => Math.ceil(bytes / BLOCK_BYTES) + EXTRA_BLOCKS;

/** One kind's bytes: a cacache folder, with the locks and the cap that cacache lacks. An id is a SHA-256 in hex. */
export class Shelf {
  readonly #folder: string;
  readonly #rules: KindRules;
  #isSweeping = false;

  constructor(folder: string, rules: KindRules) {
    this.#folder = folder;
    this.#rules = rules;
  }

  /** Undefined if the entry is absent or fails its checksum. */
  async read(id: string): Promise<Buffer | undefined> {
    if (!(await isOwnFolder(dirname(this.#folder)))) return undefined;
    // Another process may replace the entry between our reading the index and the content.
    return (await this.#readOnce(id)) ?? this.#readOnce(id);
  }

  /** Writes what `makeContent` gives. No other process writes this entry from before it is called until then. */
  async replace(id: string, makeContent: () => Promise<string>): Promise<void> {
    // Each time, since the folder may have been cleared.
    await makeOwnFolder(dirname(this.#folder));
    const isNew = await makeOwnFolder(this.#folder);
    // A new folder has nothing to sweep.
    await Promise.all([makeOwnFolder(join(this.#folder, 'tmp')), isNew && this.#mark('swept')]);
    await withLock(join(this.#folder, 'tmp', `${id}.lock`), async () => {
      const content = Buffer.from(await makeContent());
      if (content.length > this.#rules.maxBytes / 2) return;
      const [old] = await Promise.all([cacache.get.info(this.#folder, id), this.#count(content.length)]);
      await this.#put(id, content, old?.path);
    });
    await this.#sweepIfDue();
  }

  async #readOnce(id: string): Promise<Buffer | undefined> {
    const entry = await cacache.get.info(this.#folder, id);
    if (!entry) return undefined;
    const content = await cacache.get.byDigest(this.#folder, entry.integrity, { size: entry.size }).catch(() => {});
    // The content's time of change tells a sweep when it was last used.
    if (content) await utimes(entry.path, new Date(), new Date()).catch(() => {});
    return content ? Buffer.from(content) : undefined;
  }

  async #put(id: string, content: Buffer, oldPath: string | undefined): Promise<void> {
    await cacache.put(this.#folder, id, content, { algorithms: ['sha256'] });
    // The index only grows, unless it is rewritten with the latest line alone.
    if (oldPath) await cacache.index.compact(this.#folder, id, () => true);
    const written = await cacache.get.info(this.#folder, id);
    if (!written) return;
    if (oldPath && oldPath !== written.path) await removeWithFolder(oldPath);
    await Promise.all([written.path, this.#indexPath(id)].map((file) => closeToOthers(file, dirname(this.#folder))));
  }

  #indexPath(id: string): string {
    const name = hash('sha256', id);
    return join(this.#folder, 'index-v5', name.slice(0, 2), name.slice(2, 4), name.slice(4));
  }

  /** Every process adds a byte to one file for each block that it writes, so none has to measure the whole folder. */
  #count(bytes: number): Promise<void> {
    return appendFile(join(this.#folder, 'written'), Buffer.alloc(blocksOf(bytes)), { mode: OWNER_ONLY_FILE });
  }

  #mark(name: (typeof MARKS)[number]): Promise<void> {
    return writeFile(join(this.#folder, name), '', { mode: OWNER_ONLY_FILE });
  }

  async #sweepIfDue(maxAgeMs = DAY): Promise<void> {
    const [written, swept] = await Promise.all(
      MARKS.map((name) => stat(join(this.#folder, name)).catch(ignoreMissing)),
    );
    const hasRoom = written && written.size * BLOCK_BYTES < this.#rules.maxBytes * HEADROOM;
    if (this.#isSweeping || (hasRoom && swept && Math.abs(Date.now() - swept.mtimeMs) < maxAgeMs)) return;
    this.#isSweeping = true;
    try {
      await Promise.all(MARKS.map((name) => this.#mark(name)));
      await this.#sweep();
    } finally {
      this.#isSweeping = false;
    }
    // Other writes may have used up the room meanwhile.
    await this.#sweepIfDue(Infinity);
  }

  /** Removes what has expired, what killed processes left, and then the least recently used entries over the cap. */
  async #sweep(): Promise<void> {
    const entries = new Map(Object.values(await cacache.ls(this.#folder)).map((entry) => [entry.path, entry]));
    const { files } = await listOwn(this.#folder);
    const needed = new Set<string>();
    let room = this.#rules.maxBytes * (1 - HEADROOM);
    for (const { path, bytes } of files.toSorted((a, b) => b.usedAt - a.usedAt)) {
      const entry = entries.get(path);
      if (!entry) continue;
      const own = [path, this.#indexPath(entry.key)];
      const hasExpired = Date.now() - entry.time > this.#rules.lifeMs;
      if (!hasExpired) room -= blocksOf(bytes) * BLOCK_BYTES;
      if (hasExpired || room < 0) await Promise.all(own.map(removeWithFolder));
      else for (const file of own) needed.add(file);
    }
    for (const { path, name, usedAt } of files) {
      if (needed.has(path) || !name.includes('/') || Date.now() - usedAt < ABANDONED_AFTER_MS) continue;
      await (name.startsWith('tmp/') ? rm(path, { force: true }) : removeWithFolder(path));
    }
  }
}

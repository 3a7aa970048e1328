import { hash, randomUUID } from 'node:crypto';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '@marketglass/core/errors';
import { lazy } from '@marketglass/core/lazy';
import type { DiskSettings } from '@marketglass/core/runtime';
import { SECOND } from '@marketglass/core/time';
import { isCallersWork, KINDS, type Kind, type KindRules } from '../kinds.ts';
import { MAX_CLOCK_JUMP_MS } from '../memory-tier.ts';
import type { Encoded, Found, Slot, Tier } from '../tier.ts';
import { codeOf, storeFolderIn } from './folder.ts';
import { Shelf } from './shelf.ts';

/** An entry is this as one line of JSON, and then the value's JSON. */
interface Header {
  format: number;
  id: string;
  keptAt: number;
  bootedAt: number;
  /** cacache never overwrites content that has the same hash, even if it is damaged. This makes each write's differ. */
  nonce: string;
}

/** Constant until this machine's clock is set, or the machine restarts. */
const bootTime = () => Math.round(Date.now() - uptime() * SECOND);

/** Runs at most 16 tasks at once, so that a long series does not use up the process's open files. One id's run in order. */
function makeQueues() {
  const queues = new Map<string, Promise<unknown>>();
  return <T>(id: string, task: () => Promise<T>): Promise<T> => {
    const queue = id.charAt(0);
    const result = (queues.get(queue) ?? Promise.resolve()).then(task);
    const forget = () => {};
    queues.set(queue, result.then(forget, forget));
    return result;
  };
}

/** What outlives the process on this machine. Any number of processes may share it. */
export class DiskTier implements Tier {
  readonly #settings: DiskSettings;
  readonly #kinds: Record<Kind, KindRules>;
  readonly #folder = lazy(() => storeFolderIn(this.#settings.dataDir));
  readonly #shelves = new Map<Kind, Shelf>();
  readonly #queueRead = makeQueues();
  readonly #queueWrite = makeQueues();
  #hasWarned = false;

  constructor(settings: DiskSettings, kinds = KINDS) {
    this.#settings = settings;
    this.#kinds = kinds;
  }

  read(slot: Slot): Promise<Found | undefined> {
    const id = this.#idOf(slot);
    return this.#queueRead(id, () => this.#open(slot.kind, id));
  }

  write(slot: Slot, entry: Encoded): Promise<void> {
    return this.#replace(slot, async () => entry);
  }

  update(slot: Slot, change: (kept: unknown) => Encoded): Promise<void> {
    return this.#replace(slot, async (id) => change((await this.#open(slot.kind, id))?.value));
  }

  /** A hash, so that the disk holds no caller's name. */
  #idOf({ kind, key }: Slot): string {
    const { scope, runScope } = this.#settings;
    return hash('sha256', JSON.stringify([scope, isCallersWork(kind) ? runScope : '', key]));
  }

  async #shelfOf(kind: Kind): Promise<Shelf> {
    const folder = join(await this.#folder(), kind);
    const shelf = this.#shelves.get(kind) ?? new Shelf(folder, this.#kinds[kind]);
    this.#shelves.set(kind, shelf);
    return shelf;
  }

  async #open(kind: Kind, id: string): Promise<Found | undefined> {
    try {
      const text = (await (await this.#shelfOf(kind)).read(id))?.toString();
      if (!text) return undefined;
      const headerEnd = text.indexOf('\n');
      const header: Header = JSON.parse(text.slice(0, headerEnd));
      if (header.id !== id || !this.#isCurrent(kind, header)) return undefined;
      return { value: JSON.parse(text.slice(headerEnd)), size: text.length };
    } catch {
      // The write that follows a miss reports a disk that cannot be used.
      return undefined;
    }
  }

  #isCurrent(kind: Kind, header: Header): boolean {
    const { format, lifeMs } = this.#kinds[kind];
    // After a jump of the clock, the age of a market list and the venue's time that came with it are both unknown.
    const hasClockJumped = kind === 'markets' && Math.abs(bootTime() - header.bootedAt) > MAX_CLOCK_JUMP_MS;
    return header.format === format && Date.now() - header.keptAt < lifeMs && !hasClockJumped;
  }

  async #replace(slot: Slot, makeEntry: (id: string) => Promise<Encoded>): Promise<void> {
    const id = this.#idOf(slot);
    const makeContent = async () => {
      const { format } = this.#kinds[slot.kind];
      const header: Header = { format, id, keptAt: Date.now(), bootedAt: bootTime(), nonce: randomUUID() };
      return `${JSON.stringify(header)}\n${(await makeEntry(id)).json}`;
    };
    const replace = async () => (await this.#shelfOf(slot.kind)).replace(id, makeContent);
    // The folder may be cleared in the middle of a write.
    const retryIfCleared = (error: unknown) => (codeOf(error) === 'ENOENT' ? replace() : Promise.reject(error));
    await this.#queueWrite(id, () => replace().catch(retryIfCleared)).catch((error: unknown) => this.#warnOnce(error));
  }

  #warnOnce(error: unknown): void {
    if (this.#hasWarned) return;
    this.#hasWarned = true;
    const advice = 'Name another folder with --data-dir, or turn it off with --data-dir off.';
    this.#settings.warn(
      `The disk store cannot be written (${messageOf(error)}), so new data ends with this process. ${advice}`,
    );
  }
}

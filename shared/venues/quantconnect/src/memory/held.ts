import { currentScope, type Usage } from '@marketglass/core/call-scope';
import { availableHeapBytes, requireHeap } from '@marketglass/core/heap';
import { perRuntime } from '@marketglass/core/runtime';
import { LRUCache } from 'lru-cache';

/** The rest of the heap is left for the analysis. */
const SHARE_OF_HEAP = 0.5;
/** Room for the largest result with its events, however large the heap is. */
const MAX_HELD_BYTES = 400e6;
const MAX_ENTRIES = 2000;

/** What is held in memory between calls, bounded by the bytes of heap that it takes. */
class Held {
  readonly maxBytes = Math.ceil(Math.min(MAX_HELD_BYTES, SHARE_OF_HEAP * availableHeapBytes())) + 1;
  readonly #entries = new LRUCache<string, { value: unknown; bytes: number }>({
    maxSize: this.maxBytes,
    max: MAX_ENTRIES,
    sizeCalculation: ({ bytes }) => Math.ceil(bytes) + 1,
  });
  /** What a call works on stays in memory until the call ends, even once it is evicted. */
  readonly #inUse = new WeakMap<Usage, Map<string, number>>();

  /** The caller knows the type, because each kind of value has keys of its own. */
  get<Value>(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    if (entry) this.#usedByCall().set(key, entry.bytes);
    return entry?.value as Value | undefined;
  }

  set(key: string, value: unknown, bytes: number): void {
    this.#entries.set(key, { value, bytes });
    this.#usedByCall().set(key, bytes);
  }

  resize(key: string, bytes: number): void {
    const entry = this.#entries.peek(key);
    if (entry) this.#entries.set(key, { ...entry, bytes });
    this.#usedByCall().set(key, bytes);
  }

  /** Gives a function which says that the call no longer works on anything that it has taken up since. */
  mark(): () => void {
    const inUse = this.#usedByCall();
    const before = new Set(inUse.keys());
    return () => {
      for (const key of inUse.keys()) if (!before.has(key)) inUse.delete(key);
    };
  }

  /** Evicts what it must for work that takes `bytes`, or refuses the work if the call's other inputs leave no room. */
  makeRoom(bytes: number): void {
    const inUse = this.#usedByCall();
    let needed = [...inUse.values()].reduce((total, size) => total + size, bytes);
    requireHeap(needed);
    for (const [key, entry] of [...this.#entries.entries()]) {
      if (inUse.has(key)) continue;
      if (needed + entry.bytes > this.maxBytes) this.#entries.delete(key);
      else needed += entry.bytes;
    }
  }

  #usedByCall(): Map<string, number> {
    const { usage } = currentScope();
    const inUse = this.#inUse.get(usage) ?? new Map<string, number>();
    this.#inUse.set(usage, inUse);
    return inUse;
  }
}

export const heldBy = perRuntime(() => new Held());

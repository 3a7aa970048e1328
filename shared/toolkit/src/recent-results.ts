import type { Usage } from '@marketglass/core/call-scope';
import { perRuntime } from '@marketglass/core/runtime';
import { KEEP } from '@marketglass/store/cache';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';

const MAX_CHARACTERS = 8e6;

/** Finished results that came wholly from the cache. Writing a table again costs more than the rest of a call. */
class RecentResults {
  readonly #kept = new LRUCache<string, { result: CallToolResult; cacheHits: number }>({ maxSize: MAX_CHARACTERS });

  async reuse(call: string, usage: Usage, answer: () => Promise<CallToolResult>): Promise<CallToolResult> {
    const kept = this.#kept.get(call);
    if (kept) {
      usage.cacheHits = kept.cacheHits;
      return kept.result;
    }
    const result = await answer();
    const { venueRequests, cacheHits, sameUntil } = usage;
    // A result expires even if its data never does, since the latest bar changes with the time.
    const ttl = Math.floor(Math.min(KEEP.live, sameUntil - performance.now()));
    if (venueRequests === 0 && cacheHits > 0 && ttl > 0) {
      this.#kept.set(call, { result, cacheHits }, { ttl, size: call.length + JSON.stringify(result).length });
    }
    return result;
  }
}

export const recentResultsOf = perRuntime(() => new RecentResults());

import { AsyncLocalStorage } from 'node:async_hooks';
import { currentScope, expectedFailure, type Usage } from '@marketglass/core/call-scope';
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { cacheOf, KEEP } from '@marketglass/store/cache';
import type { VenueClock } from './clock.ts';
import { parseJson, type Reply } from './reply.ts';
import { flawOf } from './rows.ts';

interface KeptReply extends Pick<Reply, 'status' | 'text' | 'asOf'> {
  /** Only those that are read, since another may be a cookie. */
  headers: [string, string][];
  /** How far the venue's clock was ahead of this machine's. */
  offsetMs: number;
}

/** The replies from which one market list is made, by request. */
interface Recording {
  replies: Map<string, KeptReply>;
  /** Whether they came from the disk, or are being fetched. */
  isReplay: boolean;
}

const KEPT_HEADERS = ['content-type', 'date'];

const recordings = new AsyncLocalStorage<Recording>();

/** While this holds, a reply may be an hour old, so it must not pass for a current one in the cache. */
export const isLoadingMarkets = () => recordings.getStore() !== undefined;

/** Within `loadMarketList`, gives the reply that the disk holds for this request, or records the new one. */
export async function keptOrSent(request: string, clock: VenueClock, send: () => Promise<Reply>): Promise<Reply> {
  const recording = recordings.getStore();
  if (!recording) return send();
  const kept = recording.isReplay && recording.replies.get(request);
  if (kept) {
    const { status, text, asOf, headers, offsetMs } = kept;
    clock.recall(offsetMs);
    return { status, text, asOf, headers: new Headers(headers), json: parseJson(text) };
  }
  const reply = await send();
  const { status, text, asOf } = reply;
  const headers = [...reply.headers].filter(([name]) => KEPT_HEADERS.includes(name));
  recording.replies.set(request, { status, text, asOf, headers, offsetMs: clock.offsetMs });
  return reply;
}

interface Loaded<Value> {
  value: Value;
  keepMs: number;
}

/** The lists that were flawed when they were last fetched, each with the usage of the call that fetched it. */
const flawedListsOf = perRuntime(() => new Map<string, { flaw: string; call: Usage }>());

/** A flaw may be a passing fault, so it is kept only when two calls running get it. */
export function isWorthKeeping(runtime: Runtime, key: string, value: unknown): boolean {
  const flawedLists = flawedListsOf(runtime);
  const earlier = flawedLists.get(key);
  flawedLists.delete(key);
  const flaw = flawOf(value);
  if (flaw === undefined) return true;
  const call = currentScope().usage;
  flawedLists.set(key, { flaw, call });
  return earlier?.flaw === flaw && earlier.call !== call;
}

async function loadIntoMemory<Value>(
  runtime: Runtime,
  key: string,
  load: () => Promise<Value>,
): Promise<Loaded<Value>> {
  const value = await load();
  return { value, keepMs: isWorthKeeping(runtime, key, value) ? KEEP.markets : KEEP.live };
}

async function loadThroughDisk<Value>(runtime: Runtime, key: string, load: () => Promise<Value>) {
  const slot = { kind: 'markets', key: `replies ${key}` } as const;
  async function loadFrom(kept: [string, KeptReply][]): Promise<Loaded<Value>> {
    const recording = { replies: new Map(kept), isReplay: kept.length > 0 };
    const value = await recordings.run(recording, load);
    if (!recording.isReplay && !isWorthKeeping(runtime, key, value)) return { value, keepMs: KEEP.live };
    const replies = [...recording.replies];
    if (!recording.isReplay && replies.length > 0) await cacheOf(runtime).set(slot, replies);
    const fetchedAt = Math.min(Date.now(), ...replies.map(([, { asOf }]) => asOf));
    return { value, keepMs: fetchedAt + KEEP.markets - Date.now() };
  }
  const kept = await cacheOf(runtime).get<[string, KeptReply][]>(slot);
  // This release may refuse a reply that another one accepted.
  const replayed = kept && (await loadFrom(kept).catch((error: unknown) => void expectedFailure(error)));
  return replayed ?? loadFrom([]);
}

/**
 * Keeps a public market list for an hour: in memory as `load` made it, and on disk as the venue's replies, which a new
 * process checks and reads again. `memoryKey` is for a `load` that must run once for each of several owners.
 */
export async function loadMarketList<Value>(
  runtime: Runtime,
  key: string,
  load: () => Promise<Value>,
  memoryKey = key,
): Promise<Value> {
  const loadAnew = () => (runtime.disk ? loadThroughDisk : loadIntoMemory)(runtime, key, load);
  return (await cacheOf(runtime).load(memoryKey, ({ keepMs }) => keepMs, loadAnew)).value;
}

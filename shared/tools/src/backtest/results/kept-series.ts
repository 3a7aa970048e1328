import { redact } from '@marketglass/core/secrets';
import { cacheOf } from '@marketglass/store/cache';
import type { MAX_CANDLES, RunSeries } from './run-series.ts';
import { decode, encode, type Owner } from './runs.ts';

type Detail = keyof typeof MAX_CANDLES;

const slotOf = ({ caller }: Owner, id: string, detail: Detail) =>
  ({ kind: 'charts', key: `backtest-series ${JSON.stringify([caller, id, detail])}` }) as const;

/** Rebuilds plain data with each of its leaves changed. A column is a leaf, packed or not. */
function mapLeaves(value: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  if (typeof value !== 'object' || value === null || value instanceof Float64Array || 'base64' in value)
    return change(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change)]));
}

function pack(leaf: unknown): unknown {
  if (leaf instanceof Float64Array) return { base64: encode(leaf) };
  // A key may have been typed into a plot's title.
  return typeof leaf === 'string' ? redact(leaf) : leaf;
}

const unpack = (leaf: unknown) =>
  typeof leaf === 'object' && leaf && 'base64' in leaf ? decode(String(leaf.base64)) : leaf;

/** `JSON.stringify` takes milliseconds to find that base64 needs no escapes, so the columns are put in afterwards. */
function toJson(packed: unknown): string {
  const columns: unknown[] = [];
  const setAside = (key: string, value: unknown) => (key === 'base64' ? columns.push(value) && '' : value);
  const [first = '', ...rest] = JSON.stringify(packed, setAside).split('"base64":""');
  return rest.reduce((json, after, at) => `${json}"base64":"${columns[at]}"${after}`, first);
}

export function keepSeries(owner: Owner, id: string, detail: Detail, series: RunSeries): Promise<void> {
  const packed = mapLeaves(series, pack);
  return cacheOf(owner.runtime).set(slotOf(owner, id, detail), packed, toJson(packed));
}

/** The finest that are kept. Undefined once they are evicted, and for a run that an earlier release stored. */
export async function findSeries(owner: Owner, id: string): Promise<RunSeries | undefined> {
  const read = (detail: Detail) => cacheOf(owner.runtime).get(slotOf(owner, id, detail));
  const stored = (await read('drawn')) ?? (await read('undrawn'));
  return stored ? (mapLeaves(stored, unpack) as RunSeries) : undefined;
}

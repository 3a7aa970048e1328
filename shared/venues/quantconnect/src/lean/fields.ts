// Readers for LEAN's JSON, written without zod because they run on every field of 100,000 orders.

import { isRecord } from '@marketglass/core/collections';
import { CodedError } from '@marketglass/core/errors';
import { normalizeName } from '@marketglass/core/names';
import { quote } from '@marketglass/core/secrets';
import { epochToMs, parseTime } from '@marketglass/core/time';

/** Data that is not as LEAN writes it. Whoever catches it knows whether a file or the venue is at fault. */
export class Malformed extends CodedError {
  constructor(message: string) {
    super('invalid_input', message);
  }
}

export const isAbsent = (value: unknown) => value === undefined || value === null || value === '';

function malformed(name: string, value: unknown, wanted: string): Malformed {
  const shown = typeof value === 'object' ? (Array.isArray(value) ? 'a list' : 'an object') : quote(value, 40);
  return new Malformed(isAbsent(value) ? `${name} is missing` : `${name} is ${shown}, not ${wanted}`);
}

/** QuantConnect's backend writes an empty map as `[]`. */
export function readMap(value: unknown, name: string): Record<string, unknown> {
  if (isRecord(value)) return value;
  if (isAbsent(value) || (Array.isArray(value) && value.length === 0)) return {};
  // A file of this shape may not be LEAN's at all, so the value is not quoted.
  throw new Malformed(`${name} is not an object`);
}

/** A list, or a map keyed by id, that is too long to parse at once. Each batch of its items is parsed as it is reached. */
export class LongList {
  readonly #batches: (() => unknown[])[];
  readonly isMap: boolean;

  constructor(batches: (() => unknown[])[], isMap: boolean) {
    this.isMap = isMap;
    this.#batches = batches;
  }

  *[Symbol.iterator](): Iterator<unknown> {
    for (const parse of this.#batches) yield* parse();
  }
}

export type List = unknown[] | LongList;

export const isList = (value: unknown): value is List =>
  Array.isArray(value) || (value instanceof LongList && !value.isMap);

/** Visits each item of a list, or of a map keyed by id, and names the item at fault. */
export function forEachOf(value: unknown, name: string, visit: (item: unknown, index: number) => void): void {
  if (isAbsent(value)) return;
  if (typeof value !== 'object') throw malformed(`the list of ${name}s`, value, 'a list');
  let index = 0;
  try {
    for (const item of value instanceof LongList ? value : Object.values(value as object)) {
      visit(item, index);
      index++;
    }
  } catch (error) {
    throw error instanceof Malformed ? new Malformed(`in ${name} ${index + 1}, ${error.message}`) : error;
  }
}

export function readEach<Item>(value: unknown, name: string, read: (item: unknown) => Item): Item[] {
  const items: Item[] = [];
  forEachOf(value, name, (item) => items.push(read(item)));
  // An array that has grown keeps spare room, which a copy drops.
  return items.slice();
}

const MAX_CACHED_SPELLINGS = 500;

/** Finds the named fields whether LEAN wrote them as camelCase, PascalCase or kebab-case. */
export function fieldsReader<const Name extends string>(what: string, names: readonly Name[]) {
  const byNormalizedName = new Map<string, string>(names.map((name) => [normalizeName(name), name]));
  const spellings = new Map<string, string>();
  const respell = (key: string): string => {
    const known = spellings.get(key);
    if (known !== undefined) return known;
    const name = byNormalizedName.get(normalizeName(key)) ?? key;
    if (spellings.size < MAX_CACHED_SPELLINGS) spellings.set(key, name);
    return name;
  };
  const copy = (map: Record<string, unknown>) => {
    const fields: Record<string, unknown> = {};
    for (const key in map) if (key !== '__proto__') fields[respell(key)] = map[key];
    return fields;
  };
  type Fields = Partial<Record<Name, unknown>>;
  return (value: unknown): Fields => {
    const map = readMap(value, what);
    for (const key in map) if (respell(key) !== key) return copy(map) as Fields;
    return map as Fields;
  };
}

const DECIMAL = /^[+-]?\d+(\.\d*)?(e[+-]?\d+)?$/i;
/** LEAN's amounts are .NET decimals, which end here. The bound keeps every product of them finite. */
const MAX_AMOUNT = 8e28;

export function readNumber(value: unknown, name: string): number {
  const number = typeof value === 'string' && DECIMAL.test(value) ? Number(value) : value;
  if (typeof number === 'number' && Math.abs(number) <= MAX_AMOUNT) return number;
  throw malformed(name, value, 'a number');
}

export const optionalNumber = (value: unknown, name: string) => (isAbsent(value) ? null : readNumber(value, name));

export function readText(value: unknown, name: string): string {
  if (typeof value === 'number' || (typeof value === 'string' && value !== '')) return String(value);
  throw malformed(name, value, 'text');
}

export const optionalText = (value: unknown, name: string) => (isAbsent(value) ? null : readText(value, name));

const ISO_UTC = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/;
const MAX_TIME = Date.UTC(10_000, 0);

function toEpochMs(value: unknown): number {
  if (typeof value === 'number') return epochToMs(value);
  if (typeof value !== 'string') return Number.NaN;
  try {
    return ISO_UTC.test(value) ? Date.parse(value) : parseTime(value);
  } catch {
    return Number.NaN;
  }
}

/** Null for what is no time, such as the `0001-01-01` and `0000-00-00` that stand for "never". */
export function timeOrNull(value: unknown): number | null {
  const time = toEpochMs(value);
  return time > 0 && time < MAX_TIME ? time : null;
}

export function readTime(value: unknown, name: string): number {
  const time = timeOrNull(value);
  if (time === null) throw malformed(name, value, 'a time');
  return time;
}

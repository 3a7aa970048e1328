import { basename } from 'node:path';
import { currentScope } from '@marketglass/core/call-scope';
import { looksLikeJson } from '@marketglass/core/csv';
import { invalidInput, locate } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { Malformed } from '../lean/fields.ts';
import { heldBy } from '../memory/held.ts';
import { countInput } from '../memory/input-limit.ts';
import { sizeOfChart, sizeOfOrders, sizeOfText, sizeOfTrades } from '../memory/sizes.ts';
import { type Contents, readJson, readText } from './contents.ts';
import { HEAP_PER_JSON_BYTE, PIECE_BYTES, parseLongJson } from './long-json.ts';
import { decodeLeanText, type LeanFile, readLeanBytes } from './zipped.ts';

/** A file of this size holds about 240,000 orders with their events. */
const MAX_FILE_BYTES = 200e6;
/** The most heap that reading takes at any moment, with what is kept. */
const PEAK_HEAP = { perLongJsonByte: 1, perCsvRow: 650, perCsvCharacter: 3 };
/** How JSON in UTF-8 starts. Any other text is decoded whole. */
const UTF8_JSON_START = /^(\uFEFF?)\s*[[{][^\0]/;
const HEAD_BYTES = 4096;

export const nameOf = (file: LeanFile) => quote(basename(file.path));

/** What was made of a file, and how many bytes it had once unpacked. */
interface Reading<Value> {
  value: Value;
  inputBytes: number;
}

/** Makes something of a file's bytes once, and holds it until the file changes or the room is needed. */
export async function readOnce<Value>(
  key: string,
  runtime: Runtime,
  read: () => Promise<Reading<Value> & { heapBytes: number }>,
): Promise<Value> {
  const known = heldBy(runtime).get<Reading<Value>>(key);
  if (known) {
    countInput(key, known.inputBytes);
    currentScope().usage.cacheHits++;
    return known.value;
  }
  const { heapBytes, ...reading } = await read();
  heldBy(runtime).set(key, reading, heapBytes);
  return reading.value;
}

export function sizeOfContents(contents: Contents): number {
  if (contents.kind === 'other') return 0;
  const { orders, trades, summary, charts, portfolio } = contents;
  const chartBytes = [...charts.values()].map((chart) => (chart instanceof Malformed ? 0 : sizeOfChart(chart)));
  const restBytes = sizeOfText(JSON.stringify([{ ...summary, trades: null }, portfolio]));
  return chartBytes.reduce((a, b) => a + b, sizeOfOrders(orders) + sizeOfTrades(trades ?? []) + restBytes);
}

function countLines(text: string): number {
  const lineEnd = text.includes('\n') ? '\n' : '\r';
  let count = 1;
  for (let at = text.indexOf(lineEnd); at >= 0; at = text.indexOf(lineEnd, at + 1)) count++;
  return count;
}

function parsed(file: LeanFile, read: () => Contents): Contents {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Malformed)) throw locate(nameOf(file), error);
    throw invalidInput(`${nameOf(file)} is not as LEAN writes it: ${error.message}.`);
  }
}

/** Reads a file without holding it. */
export async function parseLeanFile(file: LeanFile, runtime: Runtime) {
  const bytes = await readLeanBytes(file, MAX_FILE_BYTES);
  const inputBytes = bytes.length;
  const read = (peakBytes: number, readContents: () => Contents, keptTextBytes = 0) => {
    const value = parsed(file, () => {
      heldBy(runtime).makeRoom(peakBytes);
      return readContents();
    });
    return { value, inputBytes, heapBytes: sizeOfContents(value) + keptTextBytes };
  };
  const head = bytes.toString('utf8', 0, HEAD_BYTES);
  const byteOrderMark = UTF8_JSON_START.exec(head)?.[1];
  if (inputBytes > PIECE_BYTES && byteOrderMark !== undefined && looksLikeJson(head)) {
    const json = bytes.subarray(Buffer.byteLength(byteOrderMark));
    return read(PEAK_HEAP.perLongJsonByte * inputBytes, () => readJson(parseLongJson(json)));
  }
  const text = await decodeLeanText(file, bytes, runtime);
  if (looksLikeJson(text)) return read(HEAP_PER_JSON_BYTE * text.length, () => readText(text));
  // A long cell is a view of the file's text, which it keeps in memory.
  const peakBytes = PEAK_HEAP.perCsvRow * countLines(text) + PEAK_HEAP.perCsvCharacter * text.length;
  return read(peakBytes, () => readText(text), inputBytes);
}

export const readLeanFile = (file: LeanFile, runtime: Runtime): Promise<Contents> =>
  readOnce(file.version, runtime, () => parseLeanFile(file, runtime));

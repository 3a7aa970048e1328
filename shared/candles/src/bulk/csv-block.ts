import { wasmStarter } from '@marketglass/core/wasm';
import { binary } from './scanner.wasm.ts';
import {
  BLOCK_CELLS,
  BLOCK_CHARACTERS,
  CELL_ENDS,
  EXACT_DIGITS,
  LINE_ENDS,
  MEMORY_BYTES,
  NUMBERS,
  POWERS_OF_TEN,
  REJECTED,
} from './scanner-memory.ts';

interface Scanner {
  /** Reads the lines before the character `end`, and rejects those of another width. Gives how many it read. */
  scan(end: number, separator: number, width: number, maxLines: number): number;
  /** Rejects each line on which one column's number is not at most another's. A column is named by its first cell. */
  requireOrder(lower: number, higher: number, lines: number): void;
}

/** What a line must be like to be taken in bulk. */
export interface LineRules {
  width: number;
  /** Pairs of columns. Both must hold plain numbers, and the first must not be the higher. */
  ordered: readonly (readonly [lower: number, higher: number])[];
}

const withoutReturn = (text: string) => (text.endsWith('\r') ? text.slice(0, -1) : text);

/**
 * Some lines of a CSV that has no quotation marks. Plain numbers, such as `20548.15`, are read straight from the
 * characters. Making a string of each cell would take most of the time that a long file needs.
 */
export class CsvBlock {
  lines = 0;
  /** How many characters those lines take. */
  length = 0;
  #text = '';
  #maxLines = 0;
  readonly #scanner: Scanner;
  readonly #bytes: Buffer;
  readonly #numbers: Float64Array;
  readonly #cellEnds: Int32Array;
  readonly #lineEnds: Int32Array;
  readonly #rejected: Uint8Array;

  constructor() {
    const readLongNumber = (from: number, to: number) => Number(this.#text.slice(from, to));
    const { kernel, buffer } = wasmStarter<Scanner>(binary)(MEMORY_BYTES, { readLongNumber });
    this.#scanner = kernel;
    this.#bytes = Buffer.from(buffer);
    this.#numbers = new Float64Array(buffer, NUMBERS, BLOCK_CELLS);
    this.#cellEnds = new Int32Array(buffer, CELL_ENDS, BLOCK_CELLS);
    this.#lineEnds = new Int32Array(buffer, LINE_ENDS, BLOCK_CELLS);
    this.#rejected = new Uint8Array(buffer, REJECTED, BLOCK_CELLS);
    const powers = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
    new Float64Array(buffer, POWERS_OF_TEN).set(powers);
  }

  /** Reads as many lines from `start` as fit, which is none if the first is too long. */
  read(text: string, start: number, separator: string, { width, ordered }: LineRules): void {
    const stretch = text.slice(start, start + BLOCK_CHARACTERS);
    const lacksLastFeed = start + stretch.length === text.length && !stretch.endsWith('\n');
    this.#text = lacksLastFeed ? `${stretch}\n` : stretch;
    this.#maxLines = Math.floor(BLOCK_CELLS / width);
    const end = this.#text.lastIndexOf('\n') + 1;
    this.#bytes.write(this.#text, 'utf16le');
    this.lines = end && this.#scanner.scan(end, separator.charCodeAt(0), width, this.#maxLines);
    this.length = this.#startOf(this.lines);
    for (const [lower, higher] of ordered) {
      this.#scanner.requireOrder(lower * this.#maxLines, higher * this.#maxLines, this.lines);
    }
  }

  /** A slice of a string keeps all of that string in memory. */
  forgetText(): void {
    this.#text = '';
  }

  /** The first line from `from` on that breaks the rules, or `lines` if none does. */
  nextRejected(from: number): number {
    const line = this.#rejected.indexOf(1, from);
    return line < 0 ? this.lines : Math.min(line, this.lines);
  }

  /** NaN unless there is such a column, and the cell is only digits, with at most one point between them. */
  number(line: number, column: number | undefined): number {
    return column === undefined ? Number.NaN : (this.#numbers[column * this.#maxLines + line] ?? Number.NaN);
  }

  numbers(column: number, from: number, to: number): Float64Array {
    return this.#numbers.subarray(column * this.#maxLines + from, column * this.#maxLines + to);
  }

  cell(line: number, column: number): string {
    const at = column * this.#maxLines + line;
    const start = column === 0 ? this.#startOf(line) : (this.#cellEnds[at - this.#maxLines] ?? 0) + 1;
    return withoutReturn(this.#text.slice(start, this.#cellEnds[at]));
  }

  text(line: number): string {
    return this.#text.slice(this.#startOf(line), this.#lineEnds[line]);
  }

  #startOf(line: number): number {
    return line === 0 ? 0 : (this.#lineEnds[line - 1] ?? 0) + 1;
  }
}

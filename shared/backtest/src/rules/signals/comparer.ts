import type { Series } from '../../indicators/series.ts';
import { type Bits, emptyBits, wordsFor } from './bits.ts';
import { type Kernel, startKernel } from './kernel.ts';

/** A series, with what a comparer has found out about it. */
export class Line {
  readonly values: Series;
  defined: Bits | undefined;
  /** Where its rounded copy is, and in which of the comparer's rounds that was made. */
  address = 0;
  round = 0;

  constructor(values: Series) {
    this.values = values;
  }
}

export interface Comparison {
  above: Bits;
  below: Bits;
  defined: Bits;
}

const FLOAT_BYTES = Float32Array.BYTES_PER_ELEMENT;
/** The kernel takes this many bars at a time. */
const STEP_BARS = 16;
const STEP_BYTES = STEP_BARS * FLOAT_BYTES;
/** Memory holds the copies of a number, then the two rows of flags, then the rounded series. */
const NUMBER_ADDRESS = 0;
const ABOVE_ADDRESS = STEP_BYTES;

/** All studies of up to this many bars use one comparer on each thread. */
const SHARED_BARS = 1 << 15;
const SHARED_SERIES = 64;
const MAX_BYTES = 200e6;

let shared: Comparer | undefined;

/**
 * Compares series with WebAssembly's vector instructions. It compares copies that are rounded to 32 bits, which halves
 * the work. Rounding never reverses an order, so only the few bars on which it makes a tie need their exact values.
 */
export class Comparer {
  readonly #kernel: Kernel;
  readonly #floats: Float32Array;
  readonly #above: Bits;
  readonly #below: Bits;
  readonly #firstAddress: number;
  #freeAddress: number;
  /** When memory is full, a new round begins and every copy is made again as it is needed. */
  #round = 1;

  /** A comparer for series of up to `bars` values, with room for about `series` of them. */
  static for(bars: number, series: number): Comparer {
    if (bars > SHARED_BARS) return new Comparer(bars, Math.min(series, MAX_BYTES / paddedBytes(bars)));
    shared ??= new Comparer(SHARED_BARS, SHARED_SERIES);
    return shared;
  }

  private constructor(bars: number, series: number) {
    const words = wordsFor(bars);
    const flagBytes = Math.ceil((4 * words) / STEP_BYTES) * STEP_BYTES;
    this.#firstAddress = ABOVE_ADDRESS + 2 * flagBytes;
    this.#freeAddress = this.#firstAddress;
    const { kernel, buffer } = startKernel(this.#firstAddress + Math.max(2, series) * paddedBytes(bars));
    this.#kernel = kernel;
    this.#floats = new Float32Array(buffer);
    this.#above = new Int32Array(buffer, ABOVE_ADDRESS, words);
    this.#below = new Int32Array(buffer, ABOVE_ADDRESS + flagBytes, words);
  }

  compare(left: Line, right: Line | number, into: Comparison): void {
    this.#makeRoomFor(2 * paddedBytes(left.values.length));
    const leftDefined = this.#load(left);
    const rightDefined = typeof right === 'number' ? leftDefined : this.#load(right);
    this.#flag(left, right);
    const words = into.defined.length;
    into.above.set(this.#above.subarray(0, words));
    into.below.set(this.#below.subarray(0, words));
    const { above, below, defined } = into;
    for (let word = 0; word < words; word++) {
      const known = leftDefined[word]! & rightDefined[word]!;
      const ties = known & ~(above[word]! | below[word]!);
      defined[word] = known;
      if (ties !== 0) settleTies(left, right, word, ties, into);
    }
  }

  #makeRoomFor(bytes: number): void {
    if (this.#freeAddress + bytes <= this.#floats.byteLength) return;
    this.#freeAddress = this.#firstAddress;
    this.#round++;
  }

  /** Makes sure that the line has a rounded copy. Gives the bars on which it is defined. */
  #load(line: Line): Bits {
    const { values } = line;
    if (line.round !== this.#round) {
      line.address = this.#freeAddress;
      line.round = this.#round;
      this.#freeAddress += paddedBytes(values.length);
      const first = line.address / FLOAT_BYTES;
      copyRounded(values, this.#floats.subarray(first));
      this.#floats.fill(Number.NaN, first + values.length, this.#freeAddress / FLOAT_BYTES);
    }
    line.defined ??= this.#definedBars(line);
    return line.defined;
  }

  /** Any number but NaN is above the lowest one or below the highest. */
  #definedBars(line: Line): Bits {
    const defined = emptyBits(line.values.length);
    this.#flag(line, -Infinity);
    defined.set(this.#above.subarray(0, defined.length));
    this.#flag(line, Infinity);
    for (let word = 0; word < defined.length; word++) defined[word]! |= this.#below[word]!;
    return defined;
  }

  #flag({ address, values }: Line, right: Line | number): void {
    const end = address + paddedBytes(values.length);
    const below = this.#below.byteOffset;
    if (typeof right === 'number') {
      this.#floats.fill(right, NUMBER_ADDRESS, STEP_BARS);
      this.#kernel(address, end, NUMBER_ADDRESS, 0, ABOVE_ADDRESS, below);
    } else {
      this.#kernel(address, end, right.address, STEP_BYTES, ABOVE_ADDRESS, below);
    }
  }
}

/** A copy fills whole words of flags. */
const paddedBytes = (bars: number) => 32 * wordsFor(bars) * FLOAT_BYTES;

/** Quicker than `set`, which converts one value at a time in C++. */
function copyRounded(values: Series, floats: Float32Array): void {
  for (let bar = 0; bar < values.length; bar++) floats[bar] = values[bar]!;
}

function settleTies(left: Line, right: Line | number, word: number, ties: number, into: Comparison): void {
  for (let rest = ties; rest !== 0; rest &= rest - 1) {
    const flag = rest & -rest;
    const bar = 32 * word + 31 - Math.clz32(flag);
    const other = typeof right === 'number' ? right : right.values[bar]!;
    if (left.values[bar]! > other) into.above[word]! |= flag;
    if (left.values[bar]! < other) into.below[word]! |= flag;
  }
}

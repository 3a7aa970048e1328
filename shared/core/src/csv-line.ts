const ZERO = 48;
const POINT = 46;
const CARRIAGE_RETURN = 13;

/** A double holds this many digits exactly. Dividing them by a power of ten then rounds once, as `Number` does. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
const MAX_PLAIN_DIGITS = 30;
/** Cells further to the right are counted, but not read. */
const MAX_CELLS = 256;

/**
 * Steps through the lines of a CSV that has no quotation marks. It reads plain numbers, such as `20548.15`, straight
 * from the characters. Making a string of each cell would take most of the time that a long file needs.
 */
export class CsvLine {
  /** Counted from 1, empty rows included. */
  number = 0;
  /** How many cells the line has. */
  width = 0;
  /** Each cell's value. NaN unless the cell is only digits, with at most one point between them. */
  readonly numbers = new Float64Array(MAX_CELLS);
  readonly #ends = new Int32Array(MAX_CELLS);
  readonly #text: string;
  readonly #separator: number;
  #start = 0;
  #end = 0;
  #next = 0;

  constructor(text: string, separator: string) {
    this.#text = text;
    this.#separator = separator.charCodeAt(0);
  }

  /** Whether `numbers` and `cell` cover every cell. */
  get isWhollyRead(): boolean {
    return this.width <= MAX_CELLS;
  }

  get length(): number {
    return this.#end - this.#start;
  }

  /** How many lines there would be from this one on, if all were as long. */
  get linesToExpect(): number {
    return Math.ceil((this.#text.length - this.#start) / (this.#next - this.#start));
  }

  text(): string {
    return this.#text.slice(this.#start, this.#end);
  }

  cell(column: number): string {
    return this.#text.slice(column === 0 ? this.#start : (this.#ends[column - 1] ?? 0) + 1, this.#ends[column]);
  }

  /** Moves to the next line. Returns false if there is none. */
  advance(): boolean {
    const text = this.#text;
    const start = this.#next;
    if (start >= text.length) return false;
    const feed = text.indexOf('\n', start);
    const lineEnd = feed < 0 ? text.length : feed;
    this.#start = start;
    this.#end = lineEnd > start && text.charCodeAt(lineEnd - 1) === CARRIAGE_RETURN ? lineEnd - 1 : lineEnd;
    this.#next = lineEnd + 1;
    this.number++;
    this.#readCells();
    return true;
  }

  #readCells(): void {
    const text = this.#text;
    const separator = this.#separator;
    const end = this.#end;
    let column = 0;
    for (let at = this.#start; at <= end; at++, column++) {
      const first = at;
      let digits = 0;
      let point = -1;
      let isPlain = true;
      for (; at < end; at++) {
        const code = text.charCodeAt(at);
        if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + (code - ZERO);
        else if (code === separator) break;
        else if (code === POINT && point < 0) point = at;
        else isPlain = false;
      }
      if (column >= MAX_CELLS) continue;
      const count = at - first - (point < 0 ? 0 : 1);
      let value = Number.NaN;
      if (isPlain && count > 0 && count <= MAX_PLAIN_DIGITS && point !== first && point !== at - 1) {
        const decimals = point < 0 ? 0 : at - point - 1;
        value = count <= EXACT_DIGITS ? digits / (POWERS_OF_TEN[decimals] ?? 1) : Number(text.slice(first, at));
      }
      this.numbers[column] = value;
      this.#ends[column] = at;
    }
    this.width = column;
  }
}

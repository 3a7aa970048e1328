// A log as stretches of text. Millions of lines as strings of their own would take ten times the file's size.
import type { RowList } from '@marketglass/markets/paging/by-offset';
import { hideSecrets, MAX_PRIVATE_KEY_LENGTH } from '../typed-secrets/text.ts';

/** LEAN starts each entry with its time: `2024-01-02 09:30:00`, `2024-01-02T09:30:00.1Z` or `20240102 09:30:00.123`. */
export const LOG_START = /^\s*(\d{4}-?\d\d-?\d\d[ T]\d\d:\d\d|$)/;

const STRETCH_CHARACTERS = 1 << 16;
const LINES_IN_A_BLOCK = 500;
const KEY_MARK = 'PRIVATE KEY-----';

type LogLine = {
  /** Counted from 1. */
  line: number;
  text: string;
};

interface Matches extends RowList<LogLine> {
  /** How many of them stand before the log's line of this index. */
  countBefore(index: number): number;
}

interface Stretch {
  /** Whole lines, with `\n` between them. */
  text: string;
  /** The index of its first line in the log. */
  first: number;
  lineCount: number;
}

/** The first line break at or after `from`, or the end of the text. */
function breakFrom(text: string, from: number): { at: number; length: number } {
  const lineBreak = /\r\n?|\n/g;
  // Starting between the two characters of a Windows line break would leave half of it behind.
  lineBreak.lastIndex = text[from - 1] === '\r' ? from - 1 : from;
  const found = lineBreak.exec(text);
  return { at: found?.index ?? text.length, length: found?.[0].length ?? 0 };
}

/** Where the stretch that starts at `start` ends. A private key spans lines, and is only recognised whole. */
function endOfStretch(text: string, start: number) {
  let end = breakFrom(text, start + STRETCH_CHARACTERS);
  const mayBeInKey = () => text.slice(end.at - MAX_PRIVATE_KEY_LENGTH, end.at).includes(KEY_MARK);
  while (end.at < text.length && mayBeInKey()) end = breakFrom(text, end.at + MAX_PRIVATE_KEY_LENGTH);
  return end;
}

export class LogText {
  readonly #stretches: Stretch[] = [];
  readonly lineCount: number = 0;

  /** Hides the secrets that users typed into it. */
  constructor(text: string) {
    for (let start = 0; start < text.length; ) {
      const { at, length } = endOfStretch(text, start);
      const shown = hideSecrets(text.slice(start, at).replace(/\r\n?/g, '\n'));
      const lineCount = shown.split('\n').length;
      this.#stretches.push({ text: shown, first: this.lineCount, lineCount });
      this.lineCount += lineCount;
      start = at + length;
    }
  }

  /** The lines that hold `query` in any case, or all of them without one. */
  search(query: string | undefined, asOf: number): Matches {
    const wanted = query?.toLowerCase() ?? '';
    const matchesIn = ({ text, first }: Stretch) => {
      const found: LogLine[] = [];
      for (const [offset, line] of text.split('\n').entries()) {
        if (line.toLowerCase().includes(wanted)) found.push({ line: first + offset + 1, text: line });
      }
      return found;
    };
    const countIn = (stretch: Stretch) => {
      if (wanted === '') return stretch.lineCount;
      return stretch.text.toLowerCase().includes(wanted) ? matchesIn(stretch).length : 0;
    };
    let total = 0;
    const spans = this.#stretches.map((stretch) => {
      const start = total;
      total += countIn(stretch);
      return { stretch, start, end: total };
    });
    const block = async (start: number) => {
      const end = Math.min(total, start + LINES_IN_A_BLOCK);
      const rows = spans
        .filter((span) => span.end > Math.max(start, span.start) && span.start < end)
        .flatMap((span) => matchesIn(span.stretch).slice(Math.max(0, start - span.start), end - span.start));
      return { rows, total, isLast: end === total, asOf };
    };
    const countBefore = (index: number) => {
      const span = spans.findLast(({ stretch }) => stretch.first < index);
      return span ? span.start + matchesIn(span.stretch).filter(({ line }) => line <= index).length : 0;
    };
    return { noun: 'lines', width: LINES_IN_A_BLOCK, block, countBefore };
  }
}

import { LIMITS } from '../limits.ts';

export interface LogLine {
  time: number;
  level: string;
  message: string;
}

/** What a line takes in memory besides its text, in characters. */
const LINE_OVERHEAD = 40;

export class RunLog {
  readonly lines: LogLine[] = [];
  #characters = 0;

  get size(): number {
    return this.#characters + LINE_OVERHEAD * this.lines.length;
  }

  /** Returns false, and keeps nothing, when the log is full. */
  add(line: LogLine): boolean {
    this.#characters += line.message.length;
    const fits = this.lines.length < LIMITS.logLines && this.#characters <= LIMITS.logCharacters;
    if (fits) this.lines.push(line);
    return fits;
  }
}

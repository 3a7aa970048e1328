import { LIMITS } from '../limits.ts';

export type LogLine = [time: number, level: string, message: string];

export interface Log {
  lines: LogLine[];
  /** How many later lines were not kept. */
  dropped: number;
}

/** What a line takes besides its text, in characters. */
const LINE_OVERHEAD = 40;

/** A run's log. Once it is full, further lines are only counted, and the run goes on. */
export class RunLog implements Log {
  readonly lines: LogLine[] = [];
  dropped = 0;
  #characters = 0;

  add(line: LogLine): void {
    this.#characters += line[2].length;
    if (this.lines.length < LIMITS.logLines && this.#characters <= LIMITS.logCharacters) this.lines.push(line);
    else this.dropped++;
  }
}

/** As much of a log's start as is kept for good. It is the same log if all of it fits. */
export function lastingPartOf(log: Log): Log {
  let size = 0;
  const end = log.lines.findIndex(([, , message]) => {
    size += message.length + LINE_OVERHEAD;
    return size > LIMITS.lastingLogCharacters;
  });
  return end < 0 ? log : { lines: log.lines.slice(0, end), dropped: log.dropped + log.lines.length - end };
}

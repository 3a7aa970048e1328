import { invalidInput } from './errors.ts';
import { quote } from './secrets.ts';
import { DAY, HOUR, MINUTE, SECOND } from './time.ts';

export interface Timeframe {
  /** The canonical spelling: `5m`, `4h`, `1d`, `1w`, `1M`. */
  name: string;
  /** For calendar months, the mean length. */
  ms: number;
  /** Set only for bars of calendar months. */
  months?: number;
}

const MONTH = (365 * DAY) / 12;
const UNITS = [
  { letter: 'M', ms: MONTH, words: /^(mo|mon|months?|monthly)$/ },
  { letter: 'w', ms: 7 * DAY, words: /^(w|wk|weeks?|weekly)$/ },
  { letter: 'd', ms: DAY, words: /^(d|days?|daily)$/ },
  { letter: 'h', ms: HOUR, words: /^(h|hrs?|hours?|hourly)$/ },
  { letter: 'm', ms: MINUTE, words: /^(m|mins?|minutes?|)$/ },
  { letter: 's', ms: SECOND, words: /^(s|secs?|seconds?)$/ },
];

/** The timeframe of a fixed bar length, named in the largest unit that divides it. */
export function timeframeOf(ms: number): Timeframe {
  const unit = UNITS.slice(1).find((candidate) => ms % candidate.ms === 0);
  return { name: unit ? `${ms / unit.ms}${unit.letter}` : `${ms}ms`, ms };
}

/** Reads `1h`, `1H`, `60min`, `60`, `daily`. A capital M means months up to `3M`; `5M` and `15M` are minutes. */
export function parseTimeframe(text: string): Timeframe {
  const [whole, digits, word = ''] = /^(\d{1,6})? ?([a-z]*)$/i.exec(text.trim()) ?? [];
  const count = Number(digits ?? 1);
  const spelling = word === 'M' && count <= 3 ? 'month' : word.toLowerCase();
  const unit = UNITS.find((candidate) => candidate.words.test(spelling));
  if (!whole || !unit || count === 0) {
    throw invalidInput(`${quote(text, 40)} is not a timeframe. Write it like 5m, 1h, 1d, 1w or 1M.`);
  }
  return unit.letter === 'M' ? { name: `${count}M`, ms: count * MONTH, months: count } : timeframeOf(count * unit.ms);
}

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

const dividesYear = (months: number) => 12 % months === 0;

/**
 * A capital M is months on charting platforms, but people also type it for minutes. Charts use the months that
 * divide a year, and the minutes that are multiples of five. No count is both, and any other could mean either.
 */
function unitOfCapitalM(count: number): string {
  if (dividesYear(count)) return 'months';
  if (count % 5 === 0) return 'minutes';
  throw invalidInput(`"${count}M" could be minutes or months. Write ${count}m for minutes or ${count}mo for months.`);
}

/** MetaTrader puts the unit first, and there M is always minutes: M15, H4, MN1. */
function withCountFirst(text: string): string {
  const [, unit, count] = /^(mn|[mhdw])(\d+)$/.exec(text.toLowerCase()) ?? [];
  return unit ? `${count}${unit === 'mn' ? 'mo' : unit}` : text;
}

/** Reads `1h`, `1H`, `60min`, `60`, `H1`, `daily`. */
export function parseTimeframe(text: string): Timeframe {
  const [whole, digits, word = ''] = /^(\d{1,6})? ?([a-z]*)$/i.exec(withCountFirst(text.trim())) ?? [];
  const count = Number(digits ?? 1);
  const spelling = word === 'M' ? unitOfCapitalM(count) : word.toLowerCase();
  const unit = UNITS.find((candidate) => candidate.words.test(spelling));
  if (!whole || !unit || count === 0) {
    throw invalidInput(`${quote(text, 40)} is not a timeframe. Write it like 5m, 1h, 1d, 1w or 1M.`);
  }
  if (unit.letter !== 'M') return timeframeOf(count * unit.ms);
  return { name: `${count}${dividesYear(count) ? 'M' : 'mo'}`, ms: count * MONTH, months: count };
}

import { invalidInput } from '@marketglass/core/errors';
import { normalizeName } from '@marketglass/core/names';
import { quote } from '@marketglass/core/secrets';
import { DAY, HOUR, MINUTE } from '@marketglass/core/time';
import { parsedText } from '@marketglass/toolkit/fields';

const LOOK_BACK = /^(?:(?:(?:last|past) )?(\d{1,5}(?:\.\d+)?) ?)?([a-z]+)$/;

const PERIOD_UNITS: [RegExp, number][] = [
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|wks?|weeks?)$/, 7 * DAY],
  [/^(m|mos?|months?)$/, 30 * DAY],
  [/^(q|quarters?)$/, 90 * DAY],
  [/^(y|yrs?|years?)$/, 365 * DAY],
];

const CALENDAR_UNITS = ['week', 'month', 'quarter', 'year'] as const;
type CalendarUnit = 'day' | (typeof CALENDAR_UNITS)[number];

/** A look-back of a fixed length, or back to the start of a calendar unit in a zone. */
export type Period = { ms: number } | { toDate: CalendarUnit; zoneMinutes: number };

function calendarUnitOf(word: string): CalendarUnit | undefined {
  if (word === 'today') return 'day';
  return CALENDAR_UNITS.find((unit) => [`${unit[0]}td`, `${unit}todate`, `this${unit}`].includes(word));
}

/** Here `m` is months, unlike in a timeframe. */
function parsePeriod(text: string, zoneMinutes: number): Period {
  const toDate = calendarUnitOf(normalizeName(text));
  if (toDate) return { toDate, zoneMinutes };
  const [, count, word = ''] = LOOK_BACK.exec(text.trim().toLowerCase()) ?? [];
  // "week" is one week, but "w" alone has probably lost its number.
  const units = count === undefined && /^(hour|day|week|month|quarter|year)$/.test(word) ? 1 : Number(count);
  const ms = units * (PERIOD_UNITS.find(([words]) => words.test(word))?.[1] ?? 0);
  if (ms > 0) return { ms };
  throw invalidInput(`${quote(text, 40)} is not a period. Write it like 30d, 8w, 6m (months), 1y, mtd or ytd.`);
}

export const periodField = (zoneMinutes = 0) => parsedText((text) => parsePeriod(text, zoneMinutes));

function startOfUnit(unit: CalendarUnit, date: Date): number {
  const year = date.getUTCFullYear();
  const month = date.getUTCMonth();
  const daysSinceMonday = (date.getUTCDay() + 6) % 7;
  return {
    day: Date.UTC(year, month, date.getUTCDate()),
    week: Date.UTC(year, month, date.getUTCDate() - daysSinceMonday),
    month: Date.UTC(year, month),
    quarter: Date.UTC(year, month - (month % 3)),
    year: Date.UTC(year, 0),
  }[unit];
}

/**
 * Where a period that runs up to `end` starts. Closed bars may end before `date`, the moment that "to date" means:
 * on 1 January the last daily bar is last year's.
 */
export function periodStart(period: Period, end: number, date = end): number {
  if ('ms' in period) return end - period.ms;
  const offset = period.zoneMinutes * MINUTE;
  // An end is exclusive, so the year to 1 January is the year before.
  return startOfUnit(period.toDate, new Date(date - 1 + offset)) - offset;
}

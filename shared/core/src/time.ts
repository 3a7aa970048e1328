import { invalidInput } from './errors.ts';
import { quote } from './secrets.ts';
import { findZone, instantsOf, offsetAt } from './time-zones.ts';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const TWO_DIGITS = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, '0'));

/** The last date is remembered, because formatting one is slow and neighbouring rows mostly share it. */
let lastDay = { midnight: Number.NaN, text: '' };

/** ISO 8601 in UTC, with milliseconds only where there are some. */
export function isoTime(epochMs: number): string {
  if (epochMs % SECOND !== 0) return new Date(epochMs).toISOString().replace('.000Z', 'Z');
  const midnight = Math.floor(epochMs / DAY) * DAY;
  if (midnight !== lastDay.midnight) lastDay = { midnight, text: new Date(midnight).toISOString().slice(0, -13) };
  const part = (unit: number) => TWO_DIGITS[Math.floor((epochMs - midnight) / unit) % 60];
  return `${lastDay.text}${part(HOUR)}:${part(MINUTE)}:${part(SECOND)}Z`;
}

export const isoOrNull = (epochMs: number | null) => (epochMs === null ? null : isoTime(epochMs));

/** Epoch seconds, milliseconds, microseconds or nanoseconds, told apart by size (right from 1973 on). */
export function epochToMs(epoch: number): number {
  const size = Math.abs(epoch);
  if (size < 1e11) return Math.round(epoch * 1000);
  return Math.round(epoch / (size < 1e14 ? 1 : size < 1e17 ? 1e3 : 1e6));
}

export interface TimeReading {
  /** The zone of a time that names none, in minutes east of UTC. */
  zoneMinutes?: number;
  /** The name of that zone, such as `Asia/Tokyo`. It outranks `zoneMinutes`. */
  zone?: string;
  /** Chooses between the two instants of a time that came twice as the clocks went back. Without it, that is refused. */
  chooseRepeated?(earlier: number, later: number): number;
  /** How to read 01/02/2024. Without it, a date that could be either is refused. */
  dateOrder?: 'day_first' | 'month_first';
  /** Whether a year that comes last may have two digits, as spreadsheets save it: 1970 to 2069. */
  shortYears?: boolean;
}

type CalendarDate = [year: number, month: number, day: number];

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /;
const YEAR_FIRST = /^(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?|(\d\d)(\d\d))?(?=$|[t ,])/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})/;
const DAY_THEN_NAME = /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[- /](?<name>[a-z]{3,9})\.?,?[- /](?<year>\d{4})/;
const NAME_THEN_DAY = /^(?<name>[a-z]{3,9})\.?[- /](?:(?<day>\d\d?)(?:st|nd|rd|th)?,?[- /])?(?<year>\d{4})/;
/** With hyphens between three numbers, the year could as well be the first. */
const SHORT_YEAR = /^(\d\d?[/.]\d\d?[/.]|\d\d?[- ][a-z]{3,9}[- ])(\d\d)(?=$|[ ,])/;
const CLOCK = /^(?:(?:t|,? )(\d\d?)(?::?(\d\d)(?::?(\d\d)([.,]\d+)?)?)?(?:[ -]?([ap])m\b)?)?(.*)$/;
/** An offset settles the time, so a name may follow it unread, as JavaScript and Java write it. */
const STATED_OFFSET = /^ ?(z|utc|gmt|(?:utc|gmt)? ?[+-]\d\d?:?(?:\d\d)?)(?: ?[([][a-z_/ ]+[)\]]|(?<=\d) [a-z]{3,5})?$/;
const ZONE_NAME = /^(?: | ?[([])([a-z]{2,5}|[a-z]+\/[\w/+-]+)[)\]]?$/;
/** A date and a time run together, such as 202601150930. Read as an epoch, it would fall in 1976 or after 2500. */
const RUN_TOGETHER = /^((?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d)([0-2]\d(?:[0-5]\d){1,2})$/;

function orderDate(first: number, second: number, year: number, text: string, reading: TimeReading): CalendarDate {
  if (!reading.dateOrder && first <= 12 && second <= 12 && first !== second) {
    throw invalidInput(`The date ${quote(text, 40)} could have the day or the month first. Write it as YYYY-MM-DD.`);
  }
  const dayFirst = reading.dateOrder ? reading.dateOrder === 'day_first' : first > 12;
  return dayFirst ? [year, second, first] : [year, first, second];
}

function readDate(text: string, reading: TimeReading): { date: CalendarDate; length: number } | undefined {
  const iso = YEAR_FIRST.exec(text);
  if (iso) {
    const date: CalendarDate = [Number(iso[1]), Number(iso[2] ?? iso[4] ?? 1), Number(iso[3] ?? iso[5] ?? 1)];
    return { date, length: iso[0].length };
  }
  const local = YEAR_LAST.exec(text);
  if (local) {
    const date = orderDate(Number(local[1]), Number(local[2]), Number(local[3]), text, reading);
    return { date, length: local[0].length };
  }
  const named = DAY_THEN_NAME.exec(text) ?? NAME_THEN_DAY.exec(text);
  if (!named?.groups) return undefined;
  const { year, name = '', day = 1 } = named.groups;
  const month = MONTHS.findIndex((candidate) => candidate.startsWith(name)) + 1;
  return { date: [Number(year), month, Number(day)], length: named[0].length };
}

interface Clock {
  /** Undefined for a date alone. */
  sinceMidnight?: number;
  zone?: string;
}

function readClock(text: string): Clock | undefined {
  const [, hours, minutes = 0, seconds = 0, fraction = '', half, rest = ''] = CLOCK.exec(text) ?? [];
  const zone = (STATED_OFFSET.exec(rest) ?? ZONE_NAME.exec(rest))?.[1];
  if (rest !== '' && zone === undefined) return undefined;
  if (hours === undefined) return zone === undefined || findZone(zone) ? { zone } : undefined;
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  const milliseconds = Number(fraction.slice(1, 4).padEnd(3, '0'));
  return { sinceMidnight: hour * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND + milliseconds, zone };
}

const wallText = (wallTime: number) => isoTime(wallTime).slice(0, 16).replace('T', ' ');

/** The instant at which a zone's clocks show `wallTime`, which is given as if it were UTC. */
function inZone(wallTime: number, name: string, { chooseRepeated }: TimeReading): number {
  const zone = findZone(name);
  if (!zone) {
    const advice = 'Name a region or an offset, like America/Chicago or UTC+8.';
    throw invalidInput(`The time zone ${quote(name, 40)} is unknown, or could mean several. ${advice}`);
  }
  if (zone.region === undefined) return wallTime - (zone.offset ?? 0);
  const instants = instantsOf(zone.region, wallTime);
  if (zone.offset !== undefined) {
    if (instants.includes(wallTime - zone.offset)) return wallTime - zone.offset;
    // In July, some mean New York's summer time by EST, and others mean five hours behind UTC all year.
    const hours = `UTC${zone.offset > 0 ? '+' : ''}${zone.offset / HOUR}`;
    const doubt = `${name.toUpperCase()} is out of season at ${wallText(wallTime)}`;
    throw invalidInput(`${doubt}, so it could mean ${zone.region} or ${hours}. Write one of those in its place.`);
  }
  const [earlier, later] = instants;
  if (earlier === undefined) {
    throw invalidInput(`The clocks of ${quote(name, 40)} skipped ${wallText(wallTime)}. Check the zone of the times.`);
  }
  if (later === undefined) return earlier;
  if (chooseRepeated) return chooseRepeated(earlier, later);
  throw invalidInput(`${wallText(wallTime)} came twice in ${quote(name, 40)}. Give its offset, like 01:30-05:00.`);
}

/** A date alone names a day whatever the zone, so nothing about the zone is a reason to refuse it. */
function startOfDay(midnight: number, name: string): number | undefined {
  const zone = findZone(name);
  if (zone?.region === undefined) return zone && midnight - (zone.offset ?? 0);
  return instantsOf(zone.region, midnight)[0] ?? midnight - offsetAt(zone.region, midnight - DAY);
}

function readTime(text: string, reading: TimeReading): number | undefined {
  // Four and eight digits are a year and a compact date: as epochs they would fall before 1974.
  if (/^\d{9,19}(\.\d+)?$/.test(text)) {
    return RUN_TOGETHER.test(text) ? readTime(text.replace(RUN_TOGETHER, '$1 $2'), reading) : epochToMs(Number(text));
  }
  const found = readDate(text, reading);
  if (!found) return undefined;
  const [year, month, day] = found.date;
  const date = new Date(Date.UTC(year, month - 1, day));
  if (date.getUTCMonth() !== month - 1 || date.getUTCDate() !== day) return undefined;
  const clock = readClock(text.slice(found.length));
  if (!clock) return undefined;
  const wallTime = date.getTime() + (clock.sinceMidnight ?? 0);
  const inDefaultZone = wallTime - (reading.zoneMinutes ?? 0) * MINUTE;
  const zone = clock.zone ?? reading.zone;
  if (zone === undefined) return inDefaultZone;
  return clock.sinceMidnight === undefined
    ? (startOfDay(wallTime, zone) ?? inDefaultZone)
    : inZone(wallTime, zone, reading);
}

function normalize(value: string | number, { shortYears }: TimeReading): string {
  const text = String(value).trim().toLowerCase().replace(/\s+/g, ' ').replace(WEEKDAY, '');
  return shortYears ? text.replace(SHORT_YEAR, (_, start, year) => `${start}${year < '70' ? 20 : 19}${year}`) : text;
}

/** The order that a date such as 25/01/2024 proves, if it proves one. */
export function dateOrderOf(text: string): TimeReading['dateOrder'] {
  const [, first, second] = YEAR_LAST.exec(normalize(text, { shortYears: true })) ?? [];
  if (Number(first) > 12) return 'day_first';
  return Number(second) > 12 ? 'month_first' : undefined;
}

/** Epoch milliseconds from any usual spelling. Unlike `Date.parse`, it never guesses or uses the machine's zone. */
export function parseTime(value: string | number, reading: TimeReading = {}): number {
  const time = readTime(normalize(value, reading), reading);
  if (time === undefined) {
    throw invalidInput(`${quote(value, 40)} is not a date or time. Write it like 2026-01-31 or 2026-01-31T14:30:00Z.`);
  }
  return time;
}

import { type Cells, firstAnswer } from './cells.ts';
import { invalidInput } from './errors.ts';
import { refusePackedTimes, refuseShortPackedYear } from './packed-times.ts';
import { quote } from './secrets.ts';
import { dateOrderOf, epochToMs, HOUR, parseTime, type TimeReading } from './time.ts';
import { findZone } from './time-zones.ts';

const EPOCH = /^-?\d{1,19}(?:\.\d+)?$/;
const PLAIN_EPOCH = /^\d{10,16}$/;
const GROUPED_EPOCH = /^\d{1,3}(?:[,.'\s]\d{3}){3,6}$/;
const COMPACT = /^((?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]))([0-2]\d(?:[0-5]\d){0,2})$/;
const ISO_WITH_CLOCK = /^\d{4}-\d\d-\d\d[T ]/;
const MAY_NAME_REGION = /\b(?!utc|gmt|[ap]m\b)[a-z]{2}/i;
/** The year 2200 in seconds. A larger number is milliseconds, even one from the early 1970s. */
const LAST_SECOND = 7.26e9;
const MAX_REMEMBERED_CLOCKS = 100_000;

function refuseSpreadsheetDamage(text: string): void {
  if (/^\d[.,]\d{1,8}e\+?\d+$/i.test(text)) {
    const advice = 'Export the data again, or format the column as whole numbers before saving.';
    throw invalidInput(`The time ${quote(text, 40)} was rounded by a spreadsheet. ${advice}`);
  }
  if (/^\d{5}([.,]\d+)?$/.test(text)) {
    const advice = 'Format the column as dates before saving.';
    throw invalidInput(`The time ${quote(text, 40)} looks like a spreadsheet's count of days. ${advice}`);
  }
}

const ALL_SHORT = /^\s*(\d\d)[/.](\d\d)[/.](\d\d)(?!\d)/;
const DATES_COMPARED = 12;

/** In 24/01/15 the year is taken to be last, so it cannot be the part that changes from one date to the next. */
function refuseShortYearFirst(cells: Cells): void {
  const dates = new Map<string, string[]>();
  cells.some((cell) => {
    const [date, ...parts] = ALL_SHORT.exec(cell) ?? [];
    return date === undefined || dates.set(date, parts).size === DATES_COMPARED;
  });
  const [first = 0, middle = 0, last = 0] = [0, 1, 2].map(
    (at) => new Set([...dates.values()].map((parts) => parts[at])).size,
  );
  if (last <= Math.max(first, middle)) return;
  throw invalidInput(
    `Dates like ${quote([...dates.keys()][0], 20)} could have the year first or last. Write it with four digits.`,
  );
}

/** The sizes that can only be seconds while no milliseconds have been seen, and those that can only be milliseconds. */
const PLAIN_SECONDS = { least: 1e9, most: LAST_SECOND - 1, msPerUnit: 1000 };
const PLAIN_MILLISECONDS = { least: 1e11, most: (LAST_SECOND - 1) * 1000, msPerUnit: 1 };

function scaleEpochs(epochs: Float64Array, { least, most, msPerUnit }: typeof PLAIN_SECONDS): Float64Array {
  let at = 0;
  for (; at < epochs.length; at++) {
    const epoch = epochs[at] ?? Number.NaN;
    if (!(epoch >= least && epoch <= most)) break;
    epochs[at] = Math.round(epoch * msPerUnit);
  }
  return epochs.subarray(0, at);
}

function epochReader() {
  let sawMilliseconds = false;
  return {
    /** Gives nothing for a number that is too small to be an epoch. */
    readEpoch(epoch: number): number | undefined {
      const size = Math.abs(epoch);
      sawMilliseconds ||= size >= LAST_SECOND;
      // Long daily histories pass through 1970, where milliseconds are as small as today's seconds.
      const isEarly = size < 1e11 && (size >= LAST_SECOND || (sawMilliseconds && epoch % HOUR === 0));
      const time = isEarly ? epoch : size >= 1e8 ? epochToMs(epoch) : Number.NaN;
      return Math.abs(time) < LAST_SECOND * 1000 ? time : undefined;
    },
    readEpochs: (epochs: Float64Array) => scaleEpochs(epochs, sawMilliseconds ? PLAIN_MILLISECONDS : PLAIN_SECONDS),
  };
}

/** A long file repeats its dates and its times of day, so each is parsed once. */
function isoReader(reading: TimeReading): (text: string) => number {
  // A region's offset changes with the date, so its times of day cannot be remembered.
  if (reading.zone !== undefined && findZone(reading.zone)?.region) return (text) => parseTime(text, reading);
  const clocks = new Map<string, number>();
  let date = 'none';
  let midnight = 0;
  return (text) => {
    if (!text.startsWith(date)) {
      midnight = parseTime(text.slice(0, 10));
      date = text.slice(0, 10);
    }
    const clock = text.slice(10);
    const known = clocks.get(clock);
    if (known !== undefined) return midnight + known;
    const time = parseTime(text, reading);
    if (clocks.size < MAX_REMEMBERED_CLOCKS && !MAY_NAME_REGION.test(clock)) clocks.set(clock, time - midnight);
    return time;
  };
}

export interface TimeReader {
  (cell: string | number): number;
  /** Reads on through the column's next numbers while they are plainly epochs. It changes those in place, and gives them. */
  readEpochs(numbers: Float64Array): Float64Array;
}

/** Reads a column of times. Whether the day or the month comes first is decided once, for all of it. */
export function timeReader(cells: Cells, reading: TimeReading = {}): TimeReader {
  const { readEpoch, readEpochs } = epochReader();
  const readIso = isoReader(reading);
  let columnReading: TimeReading | undefined;
  let isCompact: boolean | undefined;
  const read = (cell: string | number) => {
    // Writing a number out as text takes longer than all the rest of its row.
    const isEpochNumber = isCompact === false && typeof cell === 'number' && cell >= 1e9 && cell < 1e16;
    const time = isEpochNumber ? readEpoch(cell) : undefined;
    if (time !== undefined) return time;
    const text = String(cell).trim();
    const plainEpoch = isCompact === false && PLAIN_EPOCH.test(text) ? readEpoch(Number(text)) : undefined;
    if (plainEpoch !== undefined) return plainEpoch;
    if (ISO_WITH_CLOCK.test(text)) return readIso(text);
    if (isCompact === undefined) {
      isCompact = COMPACT.test(text);
      if (isCompact) refuseShortPackedYear(cells);
      else if (EPOCH.test(text) || GROUPED_EPOCH.test(text)) refusePackedTimes(cells);
    }
    // Once the column is known to hold dates, none of its numbers may pass for an epoch.
    if (isCompact) return parseTime(text.replace(/^(\d{8})(?=\d)/, '$1 '), reading);
    const digits = EPOCH.test(text) ? text : GROUPED_EPOCH.test(text) ? text.replace(/\D/g, '') : undefined;
    const epoch = digits === undefined ? undefined : readEpoch(Number(digits));
    if (epoch !== undefined) return epoch;
    refuseSpreadsheetDamage(text);
    if (digits !== undefined && !/^(1[89]|20)\d\d(\d{4})?$/.test(digits)) {
      throw invalidInput(`${quote(text, 40)} is not a time in epoch seconds, milliseconds or microseconds.`);
    }
    if (!columnReading) refuseShortYearFirst(cells);
    columnReading ??= { dateOrder: firstAnswer(cells, dateOrderOf), shortYears: true, ...reading };
    return parseTime(text, columnReading);
  };
  return Object.assign(read, {
    readEpochs: (numbers: Float64Array) => (isCompact === false ? readEpochs(numbers) : numbers.subarray(0, 0)),
  });
}

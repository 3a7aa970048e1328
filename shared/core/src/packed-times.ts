import type { Cells } from './cells.ts';
import { invalidInput } from './errors.ts';
import { quote } from './secrets.ts';
import { epochToMs, MINUTE } from './time.ts';

const MONTH = '(?:0[1-9]|1[0-2])';
const DAY = '(?:0[1-9]|[12]\\d|3[01])';
const DATE = `(?:\\d\\d${MONTH}${DAY}|(?:${DAY}${MONTH}|${MONTH}${DAY})(?:19|20)?\\d\\d)`;
const PACKED = new RegExp(`^${DATE}(?:[01]\\d|2[0-3])(?:[0-5]\\d){1,2}$`);

/** A spreadsheet drops the leading zero. */
const isPacked = (digits: string) => PACKED.test(digits.length % 2 === 0 ? digits : `0${digits}`);

/**
 * Refuses a column in which every number spells a date and a clock, as 2601150930 does. A few true epochs can do so
 * by chance, but they fall on whole minutes or differ only in their last two digits.
 */
export function refusePackedTimes(cells: Cells): void {
  let first: string | undefined;
  let [spreads, leavesMinutes] = [false, false];
  const holdsEpoch = cells.some((cell) => {
    const digits = cell.trim();
    if (!/^\d+$/.test(digits)) return false;
    first ??= digits;
    spreads ||= digits.slice(0, -2) !== first.slice(0, -2);
    leavesMinutes ||= epochToMs(Number(digits)) % MINUTE !== 0;
    return !isPacked(digits);
  });
  if (holdsEpoch || !spreads || !leavesMinutes) return;
  throw invalidInput(
    `Times like ${quote(first, 20)} could be a date and a time run together, or epochs. Write them like 2026-01-31 14:30.`,
  );
}

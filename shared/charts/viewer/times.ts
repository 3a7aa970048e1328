import { DAY, MINUTE } from '@marketglass/core/time';

const DATE_LENGTH = 10;
const MINUTE_LENGTH = 16;
const SECOND_LENGTH = 19;

/** Writes times by a clock `zoneMs` ahead of UTC, with only as much of the time of day as these need. */
export function timeFormat(times: ArrayLike<number>, zoneMs = 0): (time: number) => string {
  let length = DATE_LENGTH;
  for (let at = 0; at < times.length && length < SECOND_LENGTH; at++) {
    const local = (times[at] ?? 0) + zoneMs;
    if (local % DAY !== 0) length = local % MINUTE === 0 ? MINUTE_LENGTH : SECOND_LENGTH;
  }
  return (time) => new Date(Math.round(time) + zoneMs).toISOString().slice(0, length).replace('T', ' ');
}

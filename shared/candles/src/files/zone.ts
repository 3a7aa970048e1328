import { quote } from '@marketglass/core/secrets';

const FROM_UTC = /(?:utc|gmt) ?(?:([+-])(\d\d?):?(\d\d)?)?/i;
const INDIA = /\bIST\b/i;
/** EST, CET, New York time: their offsets change with the season. */
const OTHER_ZONE = /[([]([A-Z]{1,3}T|\w+\/\w+_?\w*|[\w ]+ time)[)\]]/;

export const namesZone = (heading: string) => [FROM_UTC, INDIA, OTHER_ZONE].some((zone) => zone.test(heading));

/** Minutes east of UTC, where a column's name such as `Time (UTC+8)` settles that. */
export function zoneIn(heading = ''): number | undefined {
  const [found, sign, hours = 0, minutes = 0] = FROM_UTC.exec(heading) ?? [];
  if (found) return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
  return INDIA.test(heading) ? 330 : undefined;
}

export function zoneWarnings(heading: string | undefined): string[] {
  if (heading === undefined || zoneIn(heading) !== undefined) return [];
  return [
    `The zone in ${quote(heading, 40)} was not applied. Give the times an offset, or head them like "time (UTC-5)".`,
  ];
}

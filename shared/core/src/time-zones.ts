const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const MAX_OFFSET = 14 * HOUR;
const MAX_REMEMBERED_DAYS = 100_000;

/** An offset from UTC in milliseconds, a region of the IANA database, or both for a name such as EST. */
export type Zone = { offset: number; region?: string } | { offset?: undefined; region: string };

const NEW_YORK = 'America/New_York';
const CHICAGO = 'America/Chicago';
const DENVER = 'America/Denver';
const LOS_ANGELES = 'America/Los_Angeles';
const inSeason = (region: string, hours: number): Zone => ({ region, offset: hours * HOUR });

/**
 * Intl is not asked about abbreviations, because it guesses: it takes BST for Bangladesh. Those that several markets
 * share (AST, BST, CST, GST) are left out. IST is India's, since no other market's files use it.
 */
const NAMED_ZONES = new Map<string, Zone>(
  Object.entries({
    et: { region: NEW_YORK },
    eastern: { region: NEW_YORK },
    'new york': { region: NEW_YORK },
    est: inSeason(NEW_YORK, -5),
    edt: inSeason(NEW_YORK, -4),
    ct: { region: CHICAGO },
    chicago: { region: CHICAGO },
    cdt: inSeason(CHICAGO, -5),
    mst: inSeason(DENVER, -7),
    mdt: inSeason(DENVER, -6),
    pt: { region: LOS_ANGELES },
    pacific: { region: LOS_ANGELES },
    pst: inSeason(LOS_ANGELES, -8),
    pdt: inSeason(LOS_ANGELES, -7),
    london: { region: 'Europe/London' },
    cet: inSeason('Europe/Berlin', 1),
    cest: inSeason('Europe/Berlin', 2),
    eet: inSeason('Europe/Athens', 2),
    eest: inSeason('Europe/Athens', 3),
    msk: { region: 'Europe/Moscow' },
    sast: { offset: 2 * HOUR },
    ist: { offset: 5.5 * HOUR },
    hkt: { offset: 8 * HOUR },
    sgt: { offset: 8 * HOUR },
    jst: { offset: 9 * HOUR },
    kst: { offset: 9 * HOUR },
    aest: inSeason('Australia/Sydney', 10),
    aedt: inSeason('Australia/Sydney', 11),
  }),
);

const OFFSET = /^(?:utc|gmt|z)?(?:([+-])(\d\d?(?:\.(?:5|75))?)(?::?([0-5]\d))?(?::(\d\d))?)?$/;

function readOffset(text: string): number | undefined {
  const [found, sign, hours = 0, minutes = 0, seconds = 0] =
    OFFSET.exec(text.toLowerCase().replaceAll(' ', '').replace(/[−–]/, '-')) ?? [];
  if (!found) return undefined;
  return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * SECOND;
}

const formats = new Map<string, Intl.DateTimeFormat>();

function formatOf(region: string): Intl.DateTimeFormat {
  const format = formats.get(region) ?? new Intl.DateTimeFormat('en', { timeZone: region, timeZoneName: 'longOffset' });
  formats.set(region, format);
  return format;
}

/** The zone that a name such as `UTC+8`, `JST` or `America/New_York` means, if it means just one. */
export function findZone(text: string): Zone | undefined {
  const name = text.toLowerCase().replace(/ time$/, '');
  if (!name.includes('/')) {
    const offset = readOffset(name);
    return offset !== undefined && Math.abs(offset) <= MAX_OFFSET ? { offset } : NAMED_ZONES.get(name);
  }
  const region = name.replaceAll(' ', '_');
  try {
    formatOf(region);
    return { region };
  } catch {
    return undefined;
  }
}

export function offsetAt(region: string, time: number): number {
  const text = formatOf(region).format(time);
  return readOffset(text.slice(text.indexOf('GMT'))) ?? Number.NaN;
}

/** Offsets are remembered by day, because Intl is slow and a table's rows mostly share their day. */
const offsetsByDay = new Map<string, number[]>();

/** One offset, or two within a day of a change of the clocks. */
function offsetsNear(region: string, time: number): number[] {
  const midnight = Math.floor(time / DAY) * DAY;
  const key = `${region} ${midnight}`;
  const known = offsetsByDay.get(key);
  if (known) return known;
  if (offsetsByDay.size >= MAX_REMEMBERED_DAYS) offsetsByDay.clear();
  const offsets = [...new Set([offsetAt(region, midnight - DAY), offsetAt(region, midnight + 2 * DAY)])];
  offsetsByDay.set(key, offsets);
  return offsets;
}

/**
 * The instants at which a region's clocks show a time, given as if it were UTC. There is none in the hour that the
 * clocks skip in spring, and there are two, in order, in the hour that they repeat in autumn.
 */
export function instantsOf(region: string, wallTime: number): number[] {
  const offsets = offsetsNear(region, wallTime);
  const held = offsets.length === 1 ? offsets : offsets.filter((one) => offsetAt(region, wallTime - one) === one);
  return held.map((offset) => wallTime - offset);
}

/** Such as `UTC`, `UTC-4` or `UTC+5:30`. */
export function offsetName(offsetMs: number): string {
  const minutes = Math.abs(offsetMs) / MINUTE;
  if (minutes === 0) return 'UTC';
  const part = minutes % 60 === 0 ? '' : `:${String(minutes % 60).padStart(2, '0')}`;
  return `UTC${offsetMs < 0 ? '-' : '+'}${Math.floor(minutes / 60)}${part}`;
}

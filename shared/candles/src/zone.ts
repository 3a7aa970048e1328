import { findZone } from '@marketglass/core/time-zones';

const MAX_HEADING_LENGTH = 100;
const BRACKETS = /[([]([^()[\]]*)[)\]]/g;
/** What else people put in brackets after a time's heading: a unit, a format, or which end of the bar it is. */
const NOT_A_ZONE =
  /^(?:[mnuµ]?s|(?:milli|micro|nano)?sec(?:ond)?s?|millis|unix|epoch|time|timestamp|date|iso|8601|open|start|bar|in|24h?|am\/pm|[ymdhst:/.-]{4,})$/i;
const TIME_THEN_REST = /^((?:open|start|trade)?[ _]?(?:date[ _]?time|timestamp|time|date|hour|ts))[ _]?(.+)$/i;

export interface TimeHeading {
  /** The heading without its zone. */
  name: string;
  /** As it is written. It may be one that nobody knows, which is refused once a time depends on it. */
  zone?: string;
}

/** Splits a time column's heading, such as `Time (UTC+8)`, `time_jst` or `Gmt time`. */
export function readTimeHeading(heading: string): TimeHeading {
  const text = heading.slice(0, MAX_HEADING_LENGTH).normalize('NFKC').trim();
  const name = text.replace(BRACKETS, '').trim();
  const words = [...text.matchAll(BRACKETS)].flatMap(([, inside = '']) => inside.split(/[\s,;]+/));
  const bracketed = words.filter((word) => word !== '' && !NOT_A_ZONE.test(word)).join(' ');
  const [, start, rest = ''] = TIME_THEN_REST.exec(name) ?? [];
  if (start && findZone(rest)) return { name: start, zone: bracketed || rest };
  return { name, zone: bracketed || /^(?:gmt|local)(?=[ _]?time$)|(?:utc|gmt)$/i.exec(name)?.[0] };
}

/** The zone in a title above the header, such as `Time zone: Asia/Tokyo`. */
export function zoneInTitle(cells: readonly string[]): string | undefined {
  return /^[#\s]*time ?zone[:=\s]+(\S.*)$/i.exec(cells.join(' ').trim().slice(0, MAX_HEADING_LENGTH))?.[1];
}

import { isoTime } from '@marketglass/core/time';
import type { History } from '@marketglass/markets/capabilities';
import { type Listing, withGap } from '@marketglass/markets/listing';
import type { HistoryFilter } from '@marketglass/markets/model/fill';
import { istMidnight } from './market-hours.ts';

/** BlinkX lists only the current day's orders and fills, so a span that starts earlier is reported as incomplete. */
export function todaysHistory<Item>(
  listing: Listing<Item>,
  { start, end }: HistoryFilter,
  timeOf: (item: Item) => number,
): History<Item> {
  const midnight = istMidnight(listing.asOf);
  const items = listing.items.filter(
    (item) => timeOf(item) >= (start ?? -Infinity) && timeOf(item) < (end ?? Infinity),
  );
  const reachesBack = (start ?? midnight) < midnight || (end ?? Infinity) <= midnight;
  const warning = `BlinkX lists only today's orders and fills, so those before ${isoTime(midnight)} are missing.`;
  // An order that was placed last evening for today's open is in today's list.
  const firstTime = items.reduce((first, item) => Math.min(first, timeOf(item)), midnight);
  const spanEnd = Math.min(end ?? Infinity, listing.asOf);
  const spanStart = Math.min(start ?? firstTime, spanEnd);
  return { ...(reachesBack ? withGap(listing, warning) : listing), items, start: spanStart, end: spanEnd };
}

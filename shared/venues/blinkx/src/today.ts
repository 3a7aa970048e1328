import { DAY, isoTime } from '@marketglass/core/time';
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
  return {
    ...(reachesBack ? withGap(listing, warning) : listing),
    items,
    start: start ?? istMidnight(Math.min(midnight, (end ?? Infinity) - 1)),
    end: end ?? midnight + DAY,
  };
}

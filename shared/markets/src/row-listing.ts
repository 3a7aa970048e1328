import type { Answer } from '@marketglass/gate/client';
import type { Rows } from '@marketglass/gate/rows';
import { type Listing, wholeListing, withGap } from './listing.ts';

/** The good rows of a reply, marked incomplete if any row was bad. `name` is plural, as in "spot orders". */
export function listingOf<Row>({ data, asOf }: Answer<Rows<Row>>, venue: string, name: string): Listing<Row> {
  const { rows, faults } = data;
  const listing = wholeListing(rows, asOf);
  if (faults.length === 0) return listing;
  return withGap(listing, `${faults.length} of ${venue}'s ${name} could not be read and are missing (${faults[0]}).`);
}

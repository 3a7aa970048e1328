import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';

/** A list from a venue, with what a reader must know to trust it. */
export interface Listing<Item> {
  items: Item[];
  /** When the venue answered; of several answers, the oldest. */
  asOf: number;
  /** False when the venue's data could not all be had. `warnings` then says what is missing. */
  complete: boolean;
  warnings: string[];
  /** Set where a whole part could not be read, and not merely some rows. */
  failure?: CodedError;
}

export function wholeListing<Item>(items: Item[], asOf: number): Listing<Item> {
  return { items, asOf, complete: true, warnings: [] };
}

export function mapListing<From, To>(listing: Listing<From>, convert: (item: From) => To): Listing<To> {
  return { ...listing, items: listing.items.map(convert) };
}

/** Marks a listing as incomplete. `warning` says what is missing. */
export function withGap<Item>(listing: Listing<Item>, warning: string): Listing<Item> {
  return { ...listing, complete: false, warnings: [...listing.warnings, warning] };
}

/** Adds a warning that does not make the listing incomplete. */
export function withNote<Item>(listing: Listing<Item>, note: string): Listing<Item> {
  return { ...listing, warnings: [...listing.warnings, note] };
}

export interface Part<Item> {
  /** A plural such as "Spot orders", which starts the warning "… are missing". */
  name: string;
  load(): Promise<Listing<Item>>;
}

interface Failure {
  name: string;
  error: CodedError;
}

function describeFailures(failures: Failure[]): string[] {
  const namesByCause = new Map<string, string[]>();
  for (const { name, error } of failures) {
    const cause = `(${error.code}): ${error.message}`;
    namesByCause.set(cause, [...(namesByCause.get(cause) ?? []), name]);
  }
  return [...namesByCause].map(([cause, names]) => `${names.join(', ')} are missing ${cause}`);
}

/** Loads the parts at once. One that fails is named in a warning; if all fail, so does the whole. */
export async function gather<Item>(parts: Part<Item>[]): Promise<Listing<Item>> {
  const outcomes = await Promise.all(
    parts.map(({ name, load }) => load().catch((error: unknown): Failure => ({ name, error: expectedFailure(error) }))),
  );
  const listings = outcomes.filter((outcome) => 'items' in outcome);
  const failures = outcomes.filter((outcome) => 'error' in outcome);
  const first = failures[0]?.error;
  if (first && listings.length === 0) {
    const hasOneCause = failures.every(({ error }) => error.message === first.message);
    throw hasOneCause ? first : new CodedError(first.code, describeFailures(failures).join(' '), first);
  }
  const failure = first ?? listings.find((listing) => listing.failure)?.failure;
  return {
    items: listings.flatMap((listing) => listing.items),
    asOf: listings.length > 0 ? Math.min(...listings.map((listing) => listing.asOf)) : Date.now(),
    complete: failures.length === 0 && listings.every((listing) => listing.complete),
    warnings: [...describeFailures(failures), ...new Set(listings.flatMap((listing) => listing.warnings))],
    ...(failure && { failure }),
  };
}

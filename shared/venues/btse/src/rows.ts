import { CodedError } from '@marketglass/core/errors';
import type { Answer } from '@marketglass/gate/client';
import type { Listing } from '@marketglass/markets/listing';
import { z } from 'zod';

export interface Rows<Row> {
  rows: Row[];
  /** What is wrong with each row that could not be read. */
  faults: string[];
}

/** A list in which one odd row does not hide the others. If no row can be read, the reply is bad as a whole. */
export function rowsOf<Row>(row: z.ZodType<Row>): z.ZodType<Rows<Row>> {
  return z.array(z.unknown()).transform((items, context) => {
    const results = items.map((item) => row.safeParse(item));
    const rows = results.flatMap((result) => (result.success ? [result.data] : []));
    const faults = results
      .flatMap(({ error }) => error?.issues.slice(0, 1) ?? [])
      .map(({ path, message }) => `${path.join('.') || 'row'}: ${message}`);
    if (rows.length === 0 && faults[0]) context.addIssue({ code: 'custom', message: faults[0] });
    return { rows, faults };
  });
}

/** For routes that answer with one object in BTSE's documentation and with a list in captures. */
export function oneOrMore<Row>(row: z.ZodType<Row>): z.ZodType<Rows<Row>> {
  return z.preprocess((body) => (Array.isArray(body) ? body : [body]), rowsOf(row));
}

/** `name` is plural, as in "spot orders". */
export function listingOf<Row>({ data: { rows, faults }, asOf }: Answer<Rows<Row>>, name: string): Listing<Row> {
  const warning = `${faults.length} of BTSE's ${name} could not be read and are missing (${faults[0]}).`;
  return { items: rows, asOf, complete: faults.length === 0, warnings: faults.length > 0 ? [warning] : [] };
}

/** For what every market has, such as a price: a list without it is a fault, not an answer. */
export function requireRows<Item>(listing: Listing<Item>, name: string): Listing<Item> {
  if (listing.items.length > 0) return listing;
  const cause = listing.warnings.join(' ') || 'Try again, or check that the market is trading.';
  throw new CodedError('bad_reply', `BTSE sent no ${name}. ${cause}`);
}

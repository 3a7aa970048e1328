export type Body = Record<string, unknown>;
export type Routes = Record<string, (body: Body) => object>;

/** The simulator answers this as QuantConnect answers a failure, inside an HTTP 200. */
export class Refusal extends Error {}

/** Rows `[start, end)`, with the length of the whole list. A window wider than the venue's cap is refused. */
export function windowOf<Row>(key: string, rows: readonly Row[], start: unknown, end: unknown, cap: number) {
  if (typeof start !== 'number' || typeof end !== 'number' || end - start > cap) {
    throw new Refusal(`Invalid range: start and end are required, and at most ${cap} apart.`);
  }
  return { [key]: rows.slice(start, end), length: rows.length };
}

import { isRecord } from '@marketglass/core/collections';
import { z } from 'zod';

/** The rows of a reply that could be read, and what is wrong with each of the others. */
export interface Rows<Row> {
  rows: Row[];
  faults: string[];
}

const describeFault = ({ issues: [first] }: z.ZodError) => `${first?.path.join('.') || 'row'}: ${first?.message}`;

/** A list in which one bad row does not hide the others. If no row can be read, the whole reply is bad. */
export function rowsOf<Row>(row: z.ZodType<Row>): z.ZodType<Rows<Row>> {
  return z.array(z.unknown()).transform((items, context) => {
    const rows: Row[] = [];
    const faults: string[] = [];
    for (const item of items) {
      const result = row.safeParse(item);
      if (result.success) rows.push(result.data);
      else faults.push(describeFault(result.error));
    }
    if (rows.length === 0 && faults[0]) context.addIssue({ code: 'custom', message: faults[0] });
    return { rows, faults };
  });
}

/** Counts the bad rows too, since they take up room on a page. Use it to tell whether a page is full. */
export function countSent({ rows, faults }: Rows<unknown>): number {
  return rows.length + faults.length;
}

/** Whether a reply, or a listing made from one, lacks rows that could not be read. The rows themselves are not searched. */
function hasBadRows(value: unknown): boolean {
  if (!isRecord(value)) return false;
  if (value.complete === false || (Array.isArray(value.faults) && value.faults.length > 0)) return true;
  return Object.values(value).some(hasBadRows);
}

const isDoubted = (value: unknown): boolean =>
  isRecord(value) && (value.isFlawed === true || Object.values(value).some(isDoubted));

/** The worst that is wrong with a reply, or with a listing made from one. */
export function flawOf(value: unknown): 'bad rows' | 'blanks' | undefined {
  if (hasBadRows(value)) return 'bad rows';
  return isDoubted(value) ? 'blanks' : undefined;
}

const isBlank = (value: unknown) => value === null || value === undefined;

/** Whether any of these values, which the venue always sends, had to be left blank. */
export const hasBlank = (...values: unknown[]) => values.some(isBlank);

/** Whether one of these fields is blank in some rows only. A field that every row lacks may just be the venue's way. */
export function isUneven<Row>(rows: readonly Row[], ...fields: (keyof Row)[]): boolean {
  return fields.some((field) => new Set(rows.map((row) => isBlank(row[field]))).size > 1);
}

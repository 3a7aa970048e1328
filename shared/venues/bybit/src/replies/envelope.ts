import { optionalText } from '@marketglass/gate/reply-fields';
import { type Rows, rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';

export function resultOf<Result>(result: z.ZodType<Result>): z.ZodType<Result> {
  return z.object({ retCode: z.literal(0), result }).transform((reply) => reply.result as Result);
}

export interface Page<Row> extends Rows<Row> {
  cursor: string | undefined;
}

/** One page of a list. Strategies name their cursor `nextCursor`. */
export function pageOf<Row>(row: z.ZodType<Row>): z.ZodType<Page<Row>> {
  const page = z.object({ list: rowsOf(row), nextPageCursor: optionalText, nextCursor: optionalText });
  return resultOf(page).transform(({ list, nextPageCursor, nextCursor }) => ({
    ...list,
    cursor: nextPageCursor ?? nextCursor ?? undefined,
  }));
}

import { isoTime } from '@marketglass/core/time';
import { nameField, timeField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { z } from 'zod';
import type { Span } from '../adapter/history.ts';

export const market = z.enum(['spot', 'futures']).optional();

/** For a list: no symbol means every market. */
export const filterInput = { symbol: nameField.optional(), market };

export const countField = (usual: number, most: number) => z.int().min(1).max(most).default(usual);

export const historyInput = {
  ...filterInput,
  start: timeField().optional(),
  end: timeField().optional().describe('Exclusive'),
  count: countField(20, 5000).describe('Rows a page'),
  cursor: pageInput.cursor,
};

export const spanOutput = { start: z.string(), end: z.string() };

export const presentSpan = ({ start, end }: Span) => ({
  start: isoTime(start),
  end: isoTime(Math.min(end, Date.now())),
});

/** The keys that say how far an answer that is not one paged table can be trusted. */
export const trustOutput = { complete: z.boolean(), warnings: z.array(z.string()), as_of: z.string() };

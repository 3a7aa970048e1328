import { isoTime } from '@marketglass/core/time';
import { timeField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { orderFilterInput } from '@marketglass/tools/market-fields';
import type { Span } from '@marketglass/venue-btse/history';
import { z } from 'zod';

export const countField = (usual: number, most: number) => z.int().min(1).max(most).default(usual);

export const historyInput = {
  ...orderFilterInput,
  start: timeField().optional(),
  end: timeField().optional().describe('Exclusive'),
  count: countField(20, 5000).describe('Rows a page'),
  cursor: pageInput.cursor,
};

export const spanOutput = { start: z.string(), end: z.string() };

export const presentSpan = ({ start, end, now }: Span) => ({
  start: isoTime(start),
  end: isoTime(Math.min(end, now)),
});

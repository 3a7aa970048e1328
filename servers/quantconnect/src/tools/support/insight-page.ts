import { tableSchema } from '@marketglass/toolkit/table';
import type { Insight, RunList } from '@marketglass/venue-quantconnect';
import { z } from 'zod';
import type { Context } from './context.ts';
import { type ListRequest, listPage, listPageOutput } from './list-page.ts';

export const insightsOutput = z.object({ insights: tableSchema, ...listPageOutput });

const toRows = (found: { row: Insight }[]) => ({ rows: found.map(({ row }) => row) });

export async function insightPage({ list, completeness }: RunList<Insight>, request: ListRequest, context: Context) {
  const { table, ...page } = await listPage(list, request, { completeness, toRows }, context);
  return { insights: table, ...page };
}

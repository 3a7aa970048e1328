import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput } from '@marketglass/toolkit/paging';
import { type Row, tableSchema } from '@marketglass/toolkit/table';
import type { RunList } from '@marketglass/venue-quantconnect';
import { readLocalLog } from '@marketglass/venue-quantconnect/files';
import { z } from 'zod';
import { rowStart } from './arguments.ts';
import type { Context } from './context.ts';
import { type ListRequest, listPage, listPageOutput } from './list-page.ts';

export const logInput = {
  query: nameField.optional().describe('Only lines with this text'),
  tail: z.boolean().optional().describe('The last lines'),
  ...barePageInput,
  ...rowStart,
};

export const logOutput = z.object({ logs: tableSchema, ...listPageOutput });

type LogRequest = ListRequest & { query?: string | undefined };

export async function logPage({ list, completeness }: RunList<string>, request: LogRequest, context: Context) {
  const query = request.query?.toLowerCase();
  const matches = query === undefined ? undefined : (line: string) => line.toLowerCase().includes(query);
  const toRows = (found: { row: string; index: number }[]) => ({
    rows: found.map(({ row, index }) => ({ line: index + 1, text: row })),
  });
  const { table, ...page } = await listPage(list, request, { matches, toRows, completeness }, context);
  return { logs: table, ...page };
}

/** A local log searches itself, so only the page's own lines are ever made into rows. */
export async function localLogPage(path: string, request: LogRequest, context: Context, { isLive = false } = {}) {
  const { log, completeness } = await readLocalLog(path, context.runtime, { isLive });
  const { query, start = 0 } = request;
  const list = log.search(query, Date.now());
  const toRows = (found: { row: Row }[]) => ({ rows: found.map(({ row }) => row) });
  const layout = { toRows, completeness };
  const { table, ...page } = await listPage(list, { ...request, start: list.countBefore(start) }, layout, context);
  return { logs: table, ...page };
}

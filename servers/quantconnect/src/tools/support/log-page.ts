import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import type { RunList } from '@marketglass/venue-quantconnect';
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

function toRows(found: { row: string; index: number }[]) {
  return { rows: found.map(({ row, index }) => ({ line: index + 1, text: row })) };
}

export async function logPage({ list, completeness }: RunList<string>, request: LogRequest, context: Context) {
  const query = request.query?.toLowerCase();
  const matches = query === undefined ? undefined : (line: string) => line.toLowerCase().includes(query);
  const { table, ...page } = await listPage(list, request, { matches, toRows, completeness }, context);
  return { logs: table, ...page };
}

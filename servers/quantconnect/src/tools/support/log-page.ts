import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import type { RowList } from '../../adapter/windows.ts';
import type { Caveats } from '../../lean/backtest.ts';
import { rowStart } from './arguments.ts';
import type { Context } from './context.ts';
import { type ListRequest, listPage, listPageOutput } from './list-page.ts';

export const LOG_WIDTH = 200;

export const logInput = {
  query: nameField.optional().describe('Only lines with this text'),
  tail: z.boolean().optional().describe('The last lines'),
  ...barePageInput,
  ...rowStart,
};

export const logOutput = z.object({ logs: tableSchema, ...listPageOutput });

function toRows(found: { row: string; index: number }[]) {
  return { rows: found.map(({ row, index }) => ({ line: index + 1, text: row })) };
}

export async function logPage(list: RowList<string>, caveats: Caveats, request: ListRequest, context: Context) {
  const { table, ...page } = await listPage(list, request, { toRows, caveats }, context);
  return { logs: table, ...page };
}

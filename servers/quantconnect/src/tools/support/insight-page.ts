import type { Params } from '@marketglass/gate/client';
import { tableSchema } from '@marketglass/toolkit/table';
import type { backtests } from '@marketglass/venue-quantconnect/endpoints/backtests';
import type { Caveats } from '@marketglass/venue-quantconnect/lean/backtest';
import { windowedList } from '@marketglass/venue-quantconnect/windows';
import { z } from 'zod';
import { type Context, reporterOf } from './context.ts';
import { type ListRequest, listPage, listPageOutput } from './list-page.ts';

export const insightsOutput = z.object({ insights: tableSchema, ...listPageOutput });

interface InsightSource {
  endpoint: typeof backtests.insights;
  params: Params;
  isFinal: boolean;
  caveats?: Caveats;
}

export async function insightPage(source: InsightSource, request: ListRequest, context: Context) {
  const list = windowedList(
    context.venue,
    { ...source, noun: 'insights', width: 100, idOf: ({ id }) => id },
    reporterOf(context),
  );
  const { table, ...page } = await listPage(
    list,
    request,
    {
      caveats: source.caveats,
      toRows: (found) => ({ rows: found.map(({ row }) => row) }),
    },
    context,
  );
  return { insights: table, ...page };
}

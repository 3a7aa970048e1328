import { isoTime } from '@marketglass/core/time';
import { wholeListing } from '@marketglass/markets/listing';
import { pageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { defineTool } from '@marketglass/toolkit/tool';
import { presentListing } from '@marketglass/tools';
import { z } from 'zod';
import { runsOf } from '../strategy/runs.ts';

export const listStrategyRuns = defineTool({
  name: 'list_strategy_runs',
  title: 'Strategy runs',
  description: 'Your recent paper runs, newest first.',
  risk: 'read',
  routes: [],
  input: z.object(pageInput),
  output: z.object({ paper: z.boolean(), runs: tableSchema, ...pageOutput }),
  example: {},
  run: async (args, { runtime, caller }) => ({
    paper: true,
    ...presentListing('runs', wholeListing(await runsOf(runtime).list(caller), Date.now()), args, {
      positionOf: ({ startedAt, id }) => [-startedAt, id],
      toRow: (run) => ({
        run_id: run.id,
        session_id: run.sessionId,
        mode: run.mode,
        status: run.status,
        started_at: isoTime(run.startedAt),
        orders: run.orders,
        net_pnl: run.netPnl,
        error: run.errorType,
      }),
    }),
  }),
});

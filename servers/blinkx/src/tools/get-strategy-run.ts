import { nameField } from '@marketglass/toolkit/fields';
import { pageInput, pageOutput, readCursor, writeCursor } from '@marketglass/toolkit/paging';
import { defineTool } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { runsOf } from '../strategy/runs.ts';
import { MAX_WAIT_SECONDS, type PageStart, presentRun, runOutput, waitForEnd } from './run-result.ts';

const pageStartSchema = z.tuple([z.int().min(0), z.int().min(0)]);

export const getStrategyRun = defineTool({
  name: 'get_strategy_run',
  title: 'Strategy run',
  description: "A paper run's status, positions and profit, with its orders and logs paged from the start.",
  risk: 'read',
  routes: [],
  input: z.object({
    run_id: nameField,
    tail: z.boolean().optional().describe('The last rows instead'),
    wait_seconds: z.number().min(0).default(0).describe(`For the run to end; at most ${MAX_WAIT_SECONDS}`),
    ...pageInput,
  }),
  output: runOutput.extend({ next_cursor: pageOutput.next_cursor }),
  example: { run_id: '<run_id>' },
  async run(args, { runtime, caller, signal }) {
    const run = runsOf(runtime).find(caller, args.run_id);
    const [order, log] = readCursor(args.cursor, pageStartSchema) ?? [0, 0];
    await waitForEnd(run, Math.min(args.wait_seconds, MAX_WAIT_SECONDS), signal);
    if (args.tail) return presentRun(run, args.limit);
    const page = presentRun(run, args.limit, [order, log]);
    const next: PageStart = [order + page.orders.rows.length, log + page.logs.rows.length];
    const hasMore = next[0] < page.total_orders || next[1] < page.total_logs;
    return { ...page, next_cursor: hasMore ? writeCursor(next) : undefined };
  },
});

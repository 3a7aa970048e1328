import { isoTime } from '@marketglass/core/time';
import { wholeListing } from '@marketglass/exchange/listing';
import { nameField } from '@marketglass/toolkit/fields';
import { pageInput, pageOutput, readCursor, writeCursor } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { defineTool } from '@marketglass/toolkit/tool';
import { presentListing } from '@marketglass/tools/listing';
import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { runsOf } from '../strategy/runs.ts';
import { LONGEST_WAIT_SECONDS, type Place, presentRun, profitOf, runOutput, waitForEnd } from './run-result.ts';

const example = { run_id: '<run_id>' };
const placeSchema = z.tuple([z.int().min(0), z.int().min(0)]);

export const getStrategyRun = defineTool({
  name: 'get_strategy_run',
  title: 'Strategy run',
  description: "A paper run's status, positions and profit, with its orders and logs paged from the start.",
  risk: 'read',
  routes: [],
  input: z.object({
    run_id: nameField,
    tail: z.boolean().optional().describe('The last rows instead'),
    wait_seconds: z.number().min(0).default(0).describe('For the run to end'),
    ...pageInput,
  }),
  output: runOutput.extend({ next_cursor: pageOutput.next_cursor }),
  example,
  async run(args, { runtime, caller, signal }) {
    const run = runsOf(runtime).find(caller, args.run_id);
    const [order, log] = readCursor(args.cursor, placeSchema) ?? [0, 0];
    await waitForEnd(run, Math.min(args.wait_seconds, LONGEST_WAIT_SECONDS), signal);
    if (args.tail) return presentRun(run, args.limit);
    const page = presentRun(run, args.limit, [order, log]);
    const next: Place = [order + page.orders.rows.length, log + page.logs.rows.length];
    const hasMore = next[0] < page.total_orders || next[1] < page.total_logs;
    return { ...page, next_cursor: hasMore ? writeCursor(next) : undefined };
  },
});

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
    ...presentListing('runs', wholeListing(runsOf(runtime).of(caller), Date.now()), args, {
      positionOf: ({ startedAt, id }) => [-startedAt, id],
      toRow: (run) => ({
        run_id: run.id,
        session_id: run.plan.sessionId,
        mode: run.plan.source.mode,
        status: run.status,
        started_at: isoTime(run.startedAt),
        orders: run.plan.desk.broker.orders.length,
        net_pnl: profitOf(run).net_pnl,
        error: run.error?.type,
      }),
    }),
  }),
});

export const stopStrategy = defineTool({
  name: 'stop_strategy',
  title: 'Stop a strategy',
  description: `Ends a paper run, giving its finally blocks ${LIMITS.graceSeconds} s, and returns its result.`,
  risk: 'execute',
  riskReason: "Ends one of the caller's own runs, which lets its finally blocks run.",
  neverLimited: true,
  routes: [],
  input: z.object({ run_id: nameField }),
  output: runOutput,
  example,
  async run({ run_id }, { runtime, caller }) {
    const run = runsOf(runtime).find(caller, run_id);
    run.stop('stop_strategy');
    await run.ended;
    return presentRun(run);
  },
});

import { invalidInput } from '@marketglass/core/errors';
import { nameField } from '@marketglass/toolkit/fields';
import { pageInput, pageOutput, readCursor, writeCursor } from '@marketglass/toolkit/paging';
import { defineTool } from '@marketglass/toolkit/tool';
import { reportOutput } from '@marketglass/tools/performance/report-result';
import { z } from 'zod';
import type { RunRecord } from '../strategy/run-record.ts';
import { runsOf } from '../strategy/runs.ts';
import { presentRunReport, REPORT_NUMBERS, runFigure } from './run-report.ts';
import { MAX_WAIT_SECONDS, type PageStart, presentRun, runOutput } from './run-result.ts';

const index = z.int().min(0);

function pageOfRun(record: RunRecord, limit: number, cursor: string | undefined) {
  const [order, log, trade] = readCursor(cursor, z.tuple([index, index, index])) ?? [0, 0, 0];
  const page = presentRun(record, limit, [order, log, trade]);
  const next: PageStart = [
    order + page.orders.rows.length,
    log + page.logs.rows.length,
    trade + page.trades.rows.length,
  ];
  const hasMore = next[0] < page.total_orders || next[1] < page.total_logs || next[2] < page.total_trades;
  return { ...page, next_cursor: hasMore ? writeCursor(next) : undefined };
}

function pageOfReport(record: RunRecord, limit: number, cursor: string | undefined) {
  const [from] = readCursor(cursor, z.tuple([index])) ?? [0];
  const page = presentRunReport(record, from, limit);
  const next = from + page.equity.rows.length;
  return { ...page, next_cursor: next < record.curve.length ? writeCursor([next]) : undefined };
}

export const getStrategyRun = defineTool({
  name: 'get_strategy_run',
  title: 'Strategy run',
  description:
    "A paper run's status, positions, profit and charges, with its trades, orders and logs paged from the start.",
  risk: 'read',
  routes: [],
  input: z.object({
    run_id: nameField,
    tail: z.boolean().optional().describe('The last rows instead'),
    report: z.boolean().optional().describe('Returns, drawdowns, ratios, the equity curve and a picture instead'),
    wait_seconds: z.number().min(0).default(0).describe(`For the run to end; at most ${MAX_WAIT_SECONDS}`),
    ...pageInput,
  }),
  output: z
    .object(reportOutput)
    .partial()
    .extend(runOutput.partial({ positions: true, trades: true, orders: true, logs: true }).shape)
    .extend({ currency: z.string().optional(), next_cursor: pageOutput.next_cursor }),
  example: { run_id: '<run_id>' },
  drawsWith: { report: true },
  async run(args, { runtime, caller, signal, attachFigure }) {
    if (args.tail && args.report) throw invalidInput('Give tail or report, not both.');
    if (args.tail && args.cursor) throw invalidInput('tail gives the last rows, and takes no cursor.');
    const runs = runsOf(runtime);
    await runs.waitForEnd(caller, args.run_id, Math.min(args.wait_seconds, MAX_WAIT_SECONDS), signal);
    const record = await runs.find(caller, args.run_id);
    if (args.tail) return presentRun(record, args.limit);
    if (!args.report) return pageOfRun(record, args.limit, args.cursor);
    if (!args.cursor) attachFigure(runFigure(record, runtime.demo), REPORT_NUMBERS);
    return pageOfReport(record, args.limit, args.cursor);
  },
});

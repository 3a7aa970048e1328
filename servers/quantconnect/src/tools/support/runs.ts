// A run is a backtest or a live algorithm, in the cloud or in files. These read the two alike.
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { listInMemory, scan } from '@marketglass/markets/paging/by-offset';
import { countOrders, mergeWarnings, missingRows, type OrderList, routes } from '@marketglass/venue-quantconnect';
import { readLocalBacktest } from '@marketglass/venue-quantconnect/files';
import {
  type Backtest,
  hasOnlyDollarSign,
  readSummary,
  type SourceKind,
  statedCurrencyOf,
} from '@marketglass/venue-quantconnect/lean';
import { z } from 'zod';
import { accountCurrencyOf, booksOf } from '../../analysis/books.ts';
import { backtestSource } from './arguments.ts';
import { type Context, reporterOf } from './context.ts';
import { readRun, type Source, sourceOf } from './source.ts';
import { staleDataNotice } from './tables.ts';

/** The orders that are read, in turn, until their amounts show which dollar an account is in. */
const ORDERS_FOR_CURRENCY = [100, 2000];
const MAX_LIVE_ORDERS = 50_000;

export const runSource = {
  ...backtestSource,
  live: z.boolean().optional().describe("Instead of backtest_id: the project's latest deployment"),
};

export const runRoutes = [
  ...routes.wholeBacktest,
  ...routes.backtestCurves,
  ...routes.latestDeployment,
  ...routes.liveOrders,
  ...routes.liveCurves,
];

/** A project alone stands for its latest deployment. */
export type RunSource = Source | { projectId: number };

export function runSourceOf(args: z.output<z.ZodObject<typeof runSource>>): RunSource {
  const { project_id, backtest_id, path, live } = args;
  if (live && (backtest_id || path || !project_id)) {
    throw invalidInput('live goes with project_id alone. For a local live run, give only the path of its folder.');
  }
  if (live && project_id) return { projectId: project_id };
  if (project_id && !backtest_id && !path) {
    throw invalidInput("Give backtest_id too, or live: true for the project's live algorithm.");
  }
  return sourceOf(args);
}

/** A run whose orders are fetched only as far as they are asked for. */
export interface OpenRun extends OrderList {
  source: RunSource;
  kind: SourceKind;
  /** All of it, where it is on disk. */
  local?: Backtest;
}

async function openLive(projectId: number, context: Context): Promise<OrderList> {
  const { data } = await context.venue.latestDeployment(projectId);
  const name = data.projectName;
  const summary = { ...readSummary({ name, runtimeStatistics: data.runtimeStatistics }), chartNames: data.charts };
  const list = await context.venue.liveOrders({ projectId, deployId: data.deployId }, reporterOf(context));
  return { list, summary, completeness: staleDataNotice(10) };
}

export async function openRun(source: RunSource, context: Context, maxEventBytes = Infinity): Promise<OpenRun> {
  if ('path' in source) {
    const local = await readLocalBacktest(source.path, context.runtime, { maxEventBytes });
    const { kind, orders, summary, asOf } = local;
    const list = listInMemory('orders', orders, asOf);
    return { source, kind, local, list, summary, completeness: mergeWarnings(local) };
  }
  return 'backtestId' in source
    ? { source, kind: 'result', ...(await context.venue.backtestRun(source, reporterOf(context))) }
    : { source, kind: 'live', ...(await openLive(source.projectId, context)) };
}

/** The run with its first `wanted` orders. It is incomplete if there are more. */
export async function firstOrders({ list, kind, summary, completeness }: OpenRun, wanted: number, context: Context) {
  const read = await scan(list, { from: 0, wanted, timing: context.runtime.timing, report: reporterOf(context) });
  const gaps = missingRows(list, read);
  const backtest: Backtest = {
    kind,
    orders: read.found.map(({ row }) => row),
    trades: summary?.trades ?? null,
    summary,
    asOf: read.asOf,
    ...mergeWarnings(completeness, gaps, { complete: read.next === null, warnings: [] }),
  };
  return { backtest, gaps, hasMore: read.next !== null, interruption: read.interruption };
}

export async function readWholeRun(run: OpenRun, context: Context): Promise<Backtest> {
  if (run.local) return run.local;
  if ('path' in run.source || 'backtestId' in run.source) return readRun(run.source, context);
  const { backtest, hasMore, interruption } = await firstOrders(run, MAX_LIVE_ORDERS, context);
  if (interruption) throw interruption;
  if (hasMore) {
    throw new CodedError(
      'limit_exceeded',
      `The deployment has over ${MAX_LIVE_ORDERS} orders, the most that are read.`,
    );
  }
  countOrders(`live ${run.source.projectId}`, backtest.orders);
  return backtest;
}

export async function currencyOf(run: OpenRun, context: Context): Promise<string | null> {
  const { summary, local } = run;
  if (!summary || !hasOnlyDollarSign(summary)) return statedCurrencyOf(summary);
  if (local) return accountCurrencyOf(local, booksOf(local));
  for (const wanted of ORDERS_FOR_CURRENCY) {
    const { backtest, hasMore, interruption } = await firstOrders(run, wanted, context);
    const { dollar } = booksOf(backtest);
    if (dollar && !dollar.isDefault) return dollar.currency;
    if (!hasMore || interruption) break;
  }
  return statedCurrencyOf(summary);
}

/** Null where QuantConnect sent none. The LEAN CLI names every backtest `local`, so a file may go by its path. */
export function runNameOf(source: RunSource, name: string | null | undefined): string | null {
  if ('path' in source) {
    return name && name !== 'local' ? name : source.path.split(/[\\/]/).filter(Boolean).slice(-3).join('/');
  }
  if (!name) return null;
  return 'backtestId' in source ? name : `${name} (live)`;
}

/** A picture's heading. Without the run's name it says so, and gives the id that the run was asked for by. */
export function runTitleOf(source: RunSource, name: string | null | undefined): string {
  const id =
    'backtestId' in source
      ? `backtest ${source.backtestId}`
      : 'projectId' in source && `live project ${source.projectId}`;
  return runNameOf(source, name) ?? `unknown name, ${id}`;
}

export const isSimulated = (source: RunSource, { runtime }: Context) => runtime.demo && !('path' in source);

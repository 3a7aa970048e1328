import { basename } from 'node:path';
import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { listInMemory } from '@marketglass/markets/paging/by-offset';
import { type BacktestIds, mergeWarnings, notice, type OrderList } from '@marketglass/venue-quantconnect';
import { readLocalBacktest } from '@marketglass/venue-quantconnect/files';
import { type Backtest, describeSource, hasOrders } from '@marketglass/venue-quantconnect/lean';
import { type Context, reporterOf } from './context.ts';

export type Source = BacktestIds | { path: string };

interface SourceArguments {
  project_id?: number | undefined;
  backtest_id?: string | undefined;
  path?: string | undefined;
}

export function sourceOf({ project_id, backtest_id, path }: SourceArguments): Source {
  if (path && (project_id || backtest_id)) throw invalidInput('Give path, or project_id and backtest_id, not both.');
  if (path) return { path };
  if (project_id && backtest_id) return { projectId: project_id, backtestId: backtest_id };
  throw invalidInput('Give project_id and backtest_id, or the path of a local result.');
}

/** Whatever the source holds of a run. `withExcursions` fetches MAE and MFE where the store holds trades without them. */
export async function readRun(source: Source, context: Context, { withExcursions = false } = {}): Promise<Backtest> {
  if ('path' in source) return readLocalBacktest(source.path, context.runtime);
  const backtest = await context.venue.wholeBacktest(source, reporterOf(context));
  if (!withExcursions || !backtest.trades?.some(({ side }) => side === null)) return backtest;
  const trades = await context.venue.backtestTrades(source).catch(expectedFailure);
  if (!(trades instanceof CodedError)) return { ...backtest, trades };
  const unknown = notice(`The trades' MAE and MFE could not be fetched (${trades.code}): ${trades.message}`);
  return { ...backtest, ...mergeWarnings(backtest, unknown) };
}

/** A run with its orders. A source that holds none is refused. */
export async function readWholeBacktest(source: Source, context: Context): Promise<Backtest> {
  const backtest = await readRun(source, context);
  return 'path' in source ? requireOrders(backtest, source.path) : backtest;
}

export function requireOrders(backtest: Backtest, path: string): Backtest {
  if (hasOrders(backtest)) return backtest;
  const tool = backtest.kind === 'summary' ? 'read_backtest' : 'read_backtest_trades';
  const lack = `${quote(basename(path))} is ${describeSource(backtest.kind)} but no orders.`;
  throw invalidInput(`${lack} Give the full result file, or read this one with ${tool}.`);
}

/** The orders as a list that fetches only what is asked of it. */
export async function openOrders(source: Source, context: Context): Promise<OrderList> {
  if (!('path' in source)) return context.venue.backtestOrders(source, reporterOf(context));
  const { orders, summary, asOf, complete, warnings } = await readWholeBacktest(source, context);
  return { list: listInMemory('orders', orders, asOf), summary, completeness: { complete, warnings } };
}

export type LiveSource = { projectId: number; deployId: string | undefined } | { path: string };

interface LiveArguments {
  project_id?: number | undefined;
  algorithm_id?: string | undefined;
  path?: string | undefined;
}

/** A live algorithm in the cloud, or the folder of one that runs on the user's own machine. */
export function liveSourceOf({ project_id: projectId, algorithm_id: deployId, path }: LiveArguments): LiveSource {
  if (path && (projectId || deployId)) throw invalidInput('Give path, or project_id and any algorithm_id, not both.');
  if (path) return { path };
  if (projectId) return { projectId, deployId };
  throw invalidInput('Give project_id, or the path of a local live run.');
}

import { invalidInput } from '@marketglass/core/errors';
import { listInMemory } from '@marketglass/markets/paging/by-offset';
import type { BacktestIds, OrderList } from '@marketglass/venue-quantconnect';
import { readLocalBacktest } from '@marketglass/venue-quantconnect/files';
import type { Backtest } from '@marketglass/venue-quantconnect/lean';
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

export function readWholeBacktest(source: Source, context: Context): Promise<Backtest> {
  return 'path' in source
    ? readLocalBacktest(source.path, context.runtime)
    : context.venue.wholeBacktest(source, reporterOf(context));
}

/** The orders as a list that fetches only what is asked of it. */
export async function openOrders(source: Source, context: Context): Promise<OrderList> {
  if (!('path' in source)) return context.venue.backtestOrders(source, reporterOf(context));
  const { orders, summary, asOf, complete, warnings } = await readWholeBacktest(source, context);
  return { list: listInMemory('orders', orders, asOf), summary, completeness: { complete, warnings } };
}

import { invalidInput } from '@marketglass/core/errors';
import {
  type BacktestIds,
  type OrderList,
  openCloudOrders,
  readCloudBacktest,
} from '@marketglass/venue-quantconnect/cloud-backtest';
import { backtests } from '@marketglass/venue-quantconnect/endpoints/backtests';
import type { Backtest } from '@marketglass/venue-quantconnect/lean/backtest';
import { listInMemory } from '@marketglass/venue-quantconnect/windows';
import { readLocalBacktest } from '../../files/local-run.ts';
import { type Context, reporterOf } from './context.ts';

export const ORDER_ROUTES = [backtests.read, backtests.orders];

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

export function readWhole(source: Source, context: Context): Promise<Backtest> {
  return 'path' in source
    ? readLocalBacktest(source.path, context.runtime)
    : readCloudBacktest(context.venue, source, reporterOf(context));
}

/** The orders as a list that fetches only what is asked of it. */
export async function openOrders(source: Source, context: Context): Promise<OrderList> {
  if (!('path' in source)) return openCloudOrders(context.venue, source, reporterOf(context));
  const { orders, summary, asOf, complete, warnings } = await readWhole(source, context);
  return { list: listInMemory('orders', orders, asOf), summary, caveats: { complete, warnings } };
}

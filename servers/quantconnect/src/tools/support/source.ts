import { invalidInput } from '@marketglass/core/errors';
import { type BacktestIds, type OrderList, openCloudOrders } from '../../adapter/cloud-backtest.ts';
import { backtests } from '../../adapter/endpoints/backtests.ts';
import { type Context, reporterOf } from './context.ts';

export const ORDER_ROUTES = [backtests.read, backtests.orders];

export function sourceOf({ project_id, backtest_id }: { project_id?: number; backtest_id?: string }): BacktestIds {
  if (project_id && backtest_id) return { projectId: project_id, backtestId: backtest_id };
  throw invalidInput('Give project_id and backtest_id.');
}

export function openOrders(source: BacktestIds, context: Context): Promise<OrderList> {
  return openCloudOrders(context.venue, source, reporterOf(context));
}

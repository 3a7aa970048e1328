import type { ReportProgress, RowList } from '@marketglass/markets/paging/by-offset';
import { insightsHaveBlanks } from '../blanks.ts';
import type { QuantConnectClient } from '../client.ts';
import { type BacktestIds, readRunState } from '../cloud-backtest.ts';
import { findDeployment, type LiveIds, latestDeploymentId } from '../deployments.ts';
import { backtests, type Insight } from '../endpoints/backtests.ts';
import { live } from '../endpoints/live.ts';
import { pagedList, type RunList } from './paged-list.ts';

const INSIGHTS = { noun: 'insights', width: 100, idOf: ({ id }: Insight) => id, hasBlanks: insightsHaveBlanks };

export async function backtestInsights(
  client: QuantConnectClient,
  ids: BacktestIds,
  report: ReportProgress,
): Promise<RunList<Insight>> {
  const { isFinal, completeness } = await readRunState(client, ids);
  const list = pagedList(client, { ...INSIGHTS, endpoint: backtests.insights, params: ids, isFinal }, report);
  return { list, completeness };
}

/** Unlike orders and logs, insights are served for one deployment at a time. The default is the latest. */
export async function liveInsights(
  client: QuantConnectClient,
  { projectId, deployId }: LiveIds,
  report: ReportProgress,
): Promise<RowList<Insight>> {
  if (deployId) await findDeployment(client, projectId, deployId);
  const params = { projectId, algorithmId: deployId ?? (await latestDeploymentId(client, projectId)) };
  return pagedList(client, { ...INSIGHTS, endpoint: live.insights, params, isFinal: false }, report);
}

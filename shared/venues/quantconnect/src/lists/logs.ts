// Logs are always read unfiltered. QuantConnect's own search numbers only the lines that match, and it also searches
// the secrets that we hide, so that a caller could spell one out by trying.

import type { ReportProgress, RowList } from '@marketglass/markets/paging/by-offset';
import type { QuantConnectClient } from '../client.ts';
import { type BacktestIds, readRunState } from '../cloud-backtest.ts';
import { findDeployment, type LiveIds, latestDeploymentId } from '../deployments.ts';
import { backtests } from '../endpoints/backtests.ts';
import { live } from '../endpoints/live.ts';
import { type PagedQuery, pagedList, type RunList } from './paged-list.ts';

const LINES = { noun: 'lines', width: 200 };
const LIVE_LINES: Omit<PagedQuery<string>, 'params'> = {
  ...LINES,
  endpoint: live.logs,
  bounds: ['startLine', 'endLine'],
  isFinal: false,
};

export async function backtestLog(
  client: QuantConnectClient,
  ids: BacktestIds,
  report: ReportProgress,
): Promise<RunList<string>> {
  const { isFinal, completeness } = await readRunState(client, ids);
  // The route requires a query, and an empty one matches every line.
  const params = { ...ids, query: '' };
  return { list: pagedList(client, { ...LINES, endpoint: backtests.logs, params, isFinal }, report), completeness };
}

/** The lines of every deployment, oldest first. The route requires the id of one of them. */
async function projectLog(
  client: QuantConnectClient,
  projectId: number,
  report: ReportProgress,
): Promise<RowList<string>> {
  const params = { projectId, algorithmId: await latestDeploymentId(client, projectId), format: 'json' };
  return pagedList(client, { ...LIVE_LINES, params }, report);
}

/** One deployment's lines. They are counted from its offset to the next, as `length` may count the whole project's. */
async function deploymentLog(
  client: QuantConnectClient,
  projectId: number,
  id: string,
  report: ReportProgress,
): Promise<RowList<string>> {
  const { all, place } = await findDeployment(client, projectId, id);
  const paramsOf = (algorithmId: string) => ({ projectId, algorithmId, format: 'json' });
  const countsOf = async (algorithmId: string) =>
    (await client.readWhenReady(live.logs, { ...paramsOf(algorithmId), startLine: 0, endLine: 1 }, report)).data;
  const { offset, length } = await countsOf(id);
  const next = all[place + 1];
  const end = next ? (await countsOf(next.id)).offset : length;
  const expected = offset === null || end === null ? null : end - offset;
  const params = { ...paramsOf(id), deploymentLogs: true };
  return pagedList(client, { ...LIVE_LINES, params, expected, ignoresLength: true }, report);
}

export function liveLog(
  client: QuantConnectClient,
  { projectId, deployId }: LiveIds,
  report: ReportProgress,
): Promise<RowList<string>> {
  return deployId ? deploymentLog(client, projectId, deployId, report) : projectLog(client, projectId, report);
}

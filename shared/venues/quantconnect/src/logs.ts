// Logs are always read unfiltered. QuantConnect's own search numbers only the lines that match, and it also searches
// the secrets that we hide, so that a caller could spell one out by trying.
import type { BacktestIds } from './cloud-backtest.ts';
import { findDeployment, latestDeploymentId } from './deployments.ts';
import { backtests } from './endpoints/backtests.ts';
import { live } from './endpoints/live.ts';
import type { QuantConnect, Report } from './quantconnect.ts';
import { type RowList, type WindowedList, windowedList } from './windows.ts';

const LINES = { noun: 'lines', width: 200 };
const LIVE_LINES: Omit<WindowedList<string>, 'params'> = {
  ...LINES,
  endpoint: live.logs,
  bounds: ['startLine', 'endLine'],
  isFinal: false,
};

export function backtestLog(venue: QuantConnect, ids: BacktestIds, isFinal: boolean, report: Report): RowList<string> {
  // The route requires a query, and an empty one matches every line.
  return windowedList(venue, { ...LINES, endpoint: backtests.logs, params: { ...ids, query: '' }, isFinal }, report);
}

/** The lines of every deployment, oldest first. The route requires the id of one of them. */
export async function projectLog(venue: QuantConnect, projectId: number, report: Report): Promise<RowList<string>> {
  const params = { projectId, algorithmId: await latestDeploymentId(venue, projectId), format: 'json' };
  return windowedList(venue, { ...LIVE_LINES, params }, report);
}

/** One deployment's lines. They are counted from its offset to the next, as `length` may count the whole project's. */
export async function deploymentLog(
  venue: QuantConnect,
  { projectId, id }: { projectId: number; id: string },
  report: Report,
): Promise<RowList<string>> {
  const { all, place } = await findDeployment(venue, projectId, id);
  const paramsOf = (algorithmId: string) => ({ projectId, algorithmId, format: 'json' });
  const countsOf = async (algorithmId: string) =>
    (await venue.readWhenReady(live.logs, { ...paramsOf(algorithmId), startLine: 0, endLine: 1 }, report)).data;
  const { offset, length } = await countsOf(id);
  const next = all[place + 1];
  const end = next ? (await countsOf(next.id)).offset : length;
  const expected = offset === null || end === null ? null : end - offset;
  const params = { ...paramsOf(id), deploymentLogs: true };
  return windowedList(venue, { ...LIVE_LINES, params, expected, ignoresLength: true }, report);
}

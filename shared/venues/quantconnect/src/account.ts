import type { Route } from '@marketglass/core/route';
import type { Answer } from '@marketglass/gate/client';
import type { Rows } from '@marketglass/gate/rows';
import type { ReportProgress } from '@marketglass/markets/paging/by-offset';
import { listingOf } from '@marketglass/markets/row-listing';
import { api } from './api.ts';
import { backtestChartParams, type ChartQuery, liveChartParams } from './charts.ts';
import type { QuantConnectClient } from './client.ts';
import {
  type BacktestIds,
  openCloudOrders,
  openCloudRun,
  readCloudBacktest,
  readCloudSummary,
  readDetailedTrades,
} from './cloud-backtest.ts';
import { readBacktestCurves, readLiveCurves } from './cloud-curves.ts';
import type { LiveIds } from './deployments.ts';
import { account } from './endpoints/account.ts';
import { backtests } from './endpoints/backtests.ts';
import { live } from './endpoints/live.ts';
import { optimizations } from './endpoints/optimizations.ts';
import { projects } from './endpoints/projects.ts';
import type { Summary } from './lean/summary.ts';
import { backtestInsights, liveInsights } from './lists/insights.ts';
import { liveOrders } from './lists/live-orders.ts';
import { backtestLog, liveLog } from './lists/logs.ts';

const DEPLOYMENT_STATUSES = {
  running: 'Running',
  stopped: 'Stopped',
  runtime_error: 'RuntimeError',
  liquidated: 'Liquidated',
};

/** The good rows under `key` of a reply. A warning names any bad ones by `noun`. */
async function listingAt<Key extends string, Row>(
  key: Key,
  reply: Promise<Answer<Record<Key, Rows<Row>>>>,
  noun: string = key,
) {
  const { data, asOf } = await reply;
  return listingOf({ data: data[key], asOf }, api.name, noun);
}

/** All that can be read of a QuantConnect account. A method that may take long tells `report` what it is doing. */
export function createAccount(client: QuantConnectClient) {
  const organizationOrOwn = async (id: string | undefined) =>
    id ?? (await client.read(account.read)).data.organizationId;

  return {
    organization: () => client.read(account.read),
    leanVersions: () => listingAt('versions', client.read(account.leanVersions)),
    async storedObjects(path?: string, organizationId?: string) {
      const { data, asOf } = await client.read(account.objects, {
        organizationId: await organizationOrOwn(organizationId),
        path,
      });
      const listing = listingOf({ data: data.objects, asOf }, api.name, 'stored objects');
      return { ...listing, pageCount: data.totalPages, bytesUsed: data.objectStorageUsed };
    },
    storedObject: async (key: string, organizationId?: string) =>
      client.read(account.objectProperties, { organizationId: await organizationOrOwn(organizationId), key }),

    projects: (projectId?: number) => listingAt('projects', client.read(projects.read, { projectId })),
    collaborators: (projectId: number) =>
      listingAt('collaborators', client.read(projects.collaborators, { projectId })),
    nodes: (projectId: number) => client.read(projects.nodes, { projectId }),
    files: (projectId: number, name?: string, codeSourceId?: string) =>
      client.read(projects.files, { projectId, name, codeSourceId }),
    compileJob: (projectId: number, compileId: string) => client.read(projects.compile, { projectId, compileId }),

    backtests: (projectId: number, includeStatistics: boolean) =>
      listingAt('backtests', client.read(backtests.list, { projectId, includeStatistics })),
    backtestSummary: (ids: BacktestIds) => readCloudSummary(client, ids),
    backtestOrders: (ids: BacktestIds, report: ReportProgress) => openCloudOrders(client, ids, report),
    /** As `backtestOrders`, but it fails if the summary cannot be read. */
    backtestRun: (ids: BacktestIds, report: ReportProgress) => openCloudRun(client, ids, report),
    /** The summary and every order. */
    wholeBacktest: (ids: BacktestIds, report: ReportProgress) => readCloudBacktest(client, ids, report),
    backtestTrades: (ids: BacktestIds) => readDetailedTrades(client, ids),
    backtestCurves: (ids: BacktestIds, report: ReportProgress) => readBacktestCurves(client, ids, report),
    backtestLog: (ids: BacktestIds, report: ReportProgress) => backtestLog(client, ids, report),
    backtestInsights: (ids: BacktestIds, report: ReportProgress) => backtestInsights(client, ids, report),
    backtestChart: (ids: BacktestIds, summary: Summary, chart: ChartQuery, report: ReportProgress) =>
      client.readWhenReady(backtests.chart, backtestChartParams(ids, summary, chart), report),

    optimizations: (projectId: number) => listingAt('optimizations', client.read(optimizations.list, { projectId })),
    optimization: (optimizationId: string) => client.read(optimizations.read, { optimizationId }),

    deployments: (projectId?: number, status?: keyof typeof DEPLOYMENT_STATUSES) =>
      listingAt(
        'live',
        client.read(live.list, { projectId, status: status && DEPLOYMENT_STATUSES[status] }),
        'deployments',
      ),
    latestDeployment: (projectId: number) => client.read(live.read, { projectId }),
    livePortfolio: (projectId: number) => client.read(live.portfolio, { projectId }),
    liveOrders: (ids: LiveIds, report: ReportProgress) => liveOrders(client, ids, report),
    liveLog: (ids: LiveIds, report: ReportProgress) => liveLog(client, ids, report),
    liveInsights: (ids: LiveIds, report: ReportProgress) => liveInsights(client, ids, report),
    liveCurves: (projectId: number, report: ReportProgress) => readLiveCurves(client, projectId, report),
    liveChart: (projectId: number, chart: ChartQuery, report: ReportProgress) =>
      client.readWhenReady(live.chart, liveChartParams(projectId, chart), report),
  };
}

export type QuantConnectAccount = ReturnType<typeof createAccount>;

/** The routes that each method of an account may reach, for the tools that call it to declare. */
export const routes: Record<keyof QuantConnectAccount, readonly Route[]> = {
  organization: [account.read],
  leanVersions: [account.leanVersions],
  storedObjects: [account.read, account.objects],
  storedObject: [account.read, account.objectProperties],
  projects: [projects.read],
  collaborators: [projects.collaborators],
  nodes: [projects.nodes],
  files: [projects.files],
  compileJob: [projects.compile],
  backtests: [backtests.list],
  backtestSummary: [backtests.read],
  backtestOrders: [backtests.read, backtests.orders],
  backtestRun: [backtests.read, backtests.orders],
  wholeBacktest: [backtests.read, backtests.orders],
  backtestTrades: [backtests.read],
  backtestCurves: [backtests.read, backtests.chart],
  backtestLog: [backtests.read, backtests.logs],
  backtestInsights: [backtests.read, backtests.insights],
  backtestChart: [backtests.chart],
  optimizations: [optimizations.list],
  optimization: [optimizations.read],
  deployments: [live.list],
  latestDeployment: [live.read],
  livePortfolio: [live.portfolio],
  liveOrders: [live.list, live.orders],
  liveLog: [live.read, live.list, live.logs],
  liveInsights: [live.read, live.list, live.insights],
  liveCurves: [live.read, live.chart],
  liveChart: [live.chart],
};

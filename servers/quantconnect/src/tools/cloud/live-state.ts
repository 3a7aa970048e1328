import { barePageInput, pageOutput, trustOutput } from '@marketglass/toolkit/paging';
import { clip, tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { live } from '../../adapter/endpoints/live.ts';
import { PROJECT_EXAMPLE } from '../../demo/ids.ts';
import { allCaveats, lacking, noting } from '../../lean/backtest.ts';
import { securityFromId } from '../../lean/security.ts';
import { project, projectId } from '../support/arguments.ts';
import { readTool } from '../support/read-tool.ts';
import {
  chartNamesNote,
  closing,
  cutTables,
  newestFirst,
  shownMap,
  tablePage,
  text,
  textMapSchema,
} from '../support/tables.ts';
import { shownText } from '../support/typed-secrets.ts';

const STATUS_NAMES = {
  running: 'Running',
  stopped: 'Stopped',
  runtime_error: 'RuntimeError',
  liquidated: 'Liquidated',
};

export const staleness = (minutes: number) => noting(`QuantConnect's live data can be about ${minutes} minutes old.`);

export const listLiveAlgorithms = readTool({
  name: 'list_live_algorithms',
  title: 'Live algorithms',
  description: 'Live deployments, newest first.',
  routes: [live.list],
  input: z.object({
    project_id: projectId.optional(),
    status: z.enum(['running', 'stopped', 'runtime_error', 'liquidated']).optional(),
    ...barePageInput,
  }),
  output: z.object({ deployments: tableSchema, ...pageOutput }),
  example: {},
  async run(args, { venue }) {
    const { data, asOf } = await venue.read(live.list, {
      projectId: args.project_id,
      status: args.status && STATUS_NAMES[args.status],
    });
    return tablePage('deployments', args, {
      items: data.live,
      positionOf: ({ launched, deployId }) => newestFirst(launched, deployId),
      toRow: (found) => ({
        project_id: found.projectId,
        deploy_id: found.deployId,
        status: found.status,
        brokerage: found.brokerage,
        equity: found.equity,
        launched_at: found.launched,
        stopped_at: found.stopped,
        error: shownText(found.error, 300),
      }),
      asOf,
    });
  },
});

export const readLiveAlgorithm = readTool({
  name: 'read_live_algorithm',
  title: 'Live algorithm',
  description: "A project's latest deployment: status, statistics and chart names.",
  routes: [live.read],
  input: z.object(project),
  output: z.object({
    deploy_id: z.string(),
    project_name: text,
    status: text,
    message: text,
    brokerage: text,
    launched_at: text,
    stopped_at: text,
    runtime_statistics: textMapSchema,
    charts: z.array(z.string()),
    ...trustOutput,
  }),
  example: PROJECT_EXAMPLE,
  async run(args, { venue }) {
    const { data, asOf } = await venue.read(live.read, { projectId: args.project_id });
    return {
      deploy_id: data.deployId,
      project_name: shownText(data.projectName, 200),
      status: data.status,
      message: shownText(data.message),
      brokerage: data.brokerage,
      launched_at: data.launched,
      stopped_at: data.stopped,
      runtime_statistics: shownMap(data.runtimeStatistics ?? {}),
      charts: data.charts.map((name) => clip(name, 100)),
      ...closing(asOf, chartNamesNote(data.charts)),
    };
  },
});

export const readLivePortfolio = readTool({
  name: 'read_live_portfolio',
  title: 'Live portfolio',
  description: "A live algorithm's holdings and cash. A short holding's quantity is negative.",
  routes: [live.portfolio],
  input: z.object({ ...project, ...barePageInput }),
  output: z.object({ holdings: tableSchema, cash: tableSchema, ...pageOutput }),
  example: PROJECT_EXAMPLE,
  async run(args, { venue }) {
    const { data, asOf } = await venue.read(live.portfolio, { projectId: args.project_id });
    const { holdings, cash } = data.portfolio;
    const { table, caveats: cuts } = cutTables(4000);
    const cashRows = Object.entries(cash ?? {}).map(([currency, held]) => ({
      currency,
      amount: held.amount,
      conversion_rate: held.conversionRate,
      value: held.valueInAccountCurrency,
    }));
    const cashTable = table('cash', cashRows);
    const unsent =
      !(holdings && cash) &&
      lacking('QuantConnect left out the holdings or the cash, which need not mean that there is none.');
    const page = tablePage('holdings', args, {
      items: Object.entries(holdings ?? {}),
      positionOf: ([id]) => [0, id],
      toRow: ([id, { q, a, p, v, u, up }]) => ({
        symbol: securityFromId(id).ticker,
        security_id: id,
        market: securityFromId(id).market,
        quantity: q,
        average_price: a,
        price: p,
        value: v,
        unrealized_pnl: u,
        unrealized_pct: up,
      }),
      asOf,
      caveats: allCaveats(staleness(10), unsent, cuts()),
    });
    return { ...page, cash: cashTable };
  },
});

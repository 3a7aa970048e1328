import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { incomplete, routes } from '@marketglass/venue-quantconnect';
import { DEMO_OPTIMIZATION } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { readTool } from '../support/read-tool.ts';
import { parametersCell, shownText, tablePage, text, UNRANKED } from '../support/tables.ts';

export const readOptimization = readTool({
  name: 'read_optimization',
  title: 'Optimization',
  description: "An optimization's backtests with their parameters and statistics, best Sharpe ratio first.",
  routes: routes.optimization,
  input: z.object({ optimization_id: nameField, ...barePageInput }),
  output: z.object({
    name: text,
    project_id: text,
    status: text,
    criterion: text,
    backtests: tableSchema,
    ...pageOutput,
  }),
  example: { optimization_id: DEMO_OPTIMIZATION },
  async run(args, { venue }) {
    const { data, asOf } = await venue.optimization(args.optimization_id);
    const { name, projectId, status, criterion, backtests } = data.optimization;
    const page = tablePage('backtests', args, {
      items: Object.entries(backtests ?? {}),
      positionOf: ([id, { statistics }]) => [-(statistics.sharpe_ratio ?? -UNRANKED), id],
      toRow: ([id, { parameterSet, statistics, exitCode }]) => ({
        backtest_id: id,
        parameters: parametersCell(parameterSet),
        ...statistics,
        exit_code: exitCode || null,
      }),
      asOf,
      completeness:
        (status !== 'completed' || !backtests) &&
        incomplete(`The optimization is ${status ?? 'in no known state'}, and backtests may be missing.`),
    });
    return { name: shownText(name, 200), project_id: projectId, status, criterion, ...page };
  },
});

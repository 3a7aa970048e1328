import { barePageInput } from '@marketglass/toolkit/paging';
import { routes } from '@marketglass/venue-quantconnect';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { cloudBacktest, rowStart, unwrapWindow } from '../support/arguments.ts';
import { reporterOf } from '../support/context.ts';
import { insightPage, insightsOutput } from '../support/insight-page.ts';
import { readTool } from '../support/read-tool.ts';

export const readBacktestInsights = readTool({
  name: 'read_backtest_insights',
  title: 'Backtest insights',
  description: "A backtest's alpha insights.",
  routes: routes.backtestInsights,
  input: z.object({ ...cloudBacktest, ...barePageInput, ...rowStart }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output: insightsOutput,
  example: BACKTEST_EXAMPLE,
  async run(args, context) {
    const ids = { projectId: args.project_id, backtestId: args.backtest_id };
    return insightPage(await context.venue.backtestInsights(ids, reporterOf(context)), args, context);
  },
});

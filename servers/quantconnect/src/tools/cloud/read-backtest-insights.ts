import { barePageInput } from '@marketglass/toolkit/paging';
import { readRunState } from '@marketglass/venue-quantconnect/cloud-backtest';
import { backtests } from '@marketglass/venue-quantconnect/endpoints/backtests';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { cloudBacktest, rowStart, unwrapWindow } from '../support/arguments.ts';
import { insightPage, insightsOutput } from '../support/insight-page.ts';
import { readTool } from '../support/read-tool.ts';

export const readBacktestInsights = readTool({
  name: 'read_backtest_insights',
  title: 'Backtest insights',
  description: "A backtest's alpha insights.",
  routes: [backtests.read, backtests.insights],
  input: z.object({ ...cloudBacktest, ...barePageInput, ...rowStart }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output: insightsOutput,
  example: BACKTEST_EXAMPLE,
  async run(args, context) {
    const params = { projectId: args.project_id, backtestId: args.backtest_id };
    const { isFinal, caveats } = await readRunState(context.venue, params);
    return insightPage({ endpoint: backtests.insights, params, isFinal, caveats }, args, context);
  },
});

import type { Params } from '@marketglass/exchange/client';
import { barePageInput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { readRunState } from '../../adapter/cloud-backtest.ts';
import { backtests } from '../../adapter/endpoints/backtests.ts';
import { live } from '../../adapter/endpoints/live.ts';
import { windowedList } from '../../adapter/windows.ts';
import { BACKTEST_EXAMPLE, PROJECT_EXAMPLE } from '../../demo/ids.ts';
import type { Caveats } from '../../lean/backtest.ts';
import { cloudBacktest, deployment, rowStart, unwrapWindow } from '../support/arguments.ts';
import { type Context, reporterOf } from '../support/context.ts';
import { type ListRequest, listPage, listPageOutput } from '../support/list-page.ts';
import { readTool } from '../support/read-tool.ts';
import { hiddenSecretsNote, shownText } from '../support/typed-secrets.ts';

const output = z.object({ insights: tableSchema, ...listPageOutput });

interface InsightSource {
  endpoint: typeof backtests.insights;
  params: Params;
  isFinal: boolean;
  caveats?: Caveats;
}

async function insightPage(source: InsightSource, request: ListRequest, context: Context) {
  const list = windowedList(
    context.venue,
    { ...source, noun: 'insights', width: 100, idOf: ({ id }) => id },
    reporterOf(context),
  );
  const { table, ...page } = await listPage(
    list,
    request,
    {
      caveats: source.caveats,
      toRows(found) {
        const rows = found.map(({ row }) => ({ ...row, tag: shownText(row.tag) }));
        return { rows, caveats: hiddenSecretsNote(rows) };
      },
    },
    context,
  );
  return { insights: table, ...page };
}

export const readBacktestInsights = readTool({
  name: 'read_backtest_insights',
  title: 'Backtest insights',
  description: "A backtest's alpha insights.",
  routes: [backtests.read, backtests.insights],
  input: z.object({ ...cloudBacktest, ...barePageInput, ...rowStart }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output,
  example: BACKTEST_EXAMPLE,
  async run(args, context) {
    const params = { projectId: args.project_id, backtestId: args.backtest_id };
    const { isFinal, caveats } = await readRunState(context.venue, params);
    return insightPage({ endpoint: backtests.insights, params, isFinal, caveats }, args, context);
  },
});

export const readLiveInsights = readTool({
  name: 'read_live_insights',
  title: 'Live insights',
  description: "A live algorithm's alpha insights.",
  routes: [live.insights],
  input: z.object({ ...deployment, ...barePageInput, ...rowStart }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output,
  example: PROJECT_EXAMPLE,
  run(args, context) {
    const params = { projectId: args.project_id, algorithmId: args.algorithm_id };
    return insightPage({ endpoint: live.insights, params, isFinal: false }, args, context);
  },
});

import { z } from 'zod';
import { readRunState } from '../adapter/cloud-backtest.ts';
import { backtests } from '../adapter/endpoints/backtests.ts';
import { listInMemory, windowedList } from '../adapter/windows.ts';
import { BACKTEST_EXAMPLE } from '../demo/ids.ts';
import { readLocalLog } from '../files/log-file.ts';
import { backtestSource, unwrapWindow } from './support/arguments.ts';
import { reporterOf } from './support/context.ts';
import { LOG_WIDTH, logInput, logOutput, logPage } from './support/log-page.ts';
import { readTool } from './support/read-tool.ts';
import { sourceOf } from './support/source.ts';

export const readBacktestLogs = readTool({
  name: 'read_backtest_logs',
  title: 'Backtest logs',
  description: "A backtest's log lines.",
  routes: [backtests.read, backtests.logs],
  input: z.object({ ...backtestSource, ...logInput }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output: logOutput,
  example: BACKTEST_EXAMPLE,
  async run({ query = '', ...args }, context) {
    const source = sourceOf(args);
    if ('path' in source) {
      const { lines, caveats } = await readLocalLog(source.path, context.runtime);
      const matching = lines.filter((line) => line.toLowerCase().includes(query.toLowerCase()));
      return logPage(listInMemory('lines', matching, Date.now()), caveats, args, context);
    }
    const { isFinal, caveats } = await readRunState(context.venue, source);
    const lines = { noun: 'lines', width: LOG_WIDTH, endpoint: backtests.logs, params: { ...source, query }, isFinal };
    return logPage(windowedList(context.venue, lines, reporterOf(context)), caveats, args, context);
  },
});

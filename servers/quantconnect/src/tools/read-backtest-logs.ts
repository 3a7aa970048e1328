import { readRunState } from '@marketglass/venue-quantconnect/cloud-backtest';
import { backtests } from '@marketglass/venue-quantconnect/endpoints/backtests';
import { backtestLog } from '@marketglass/venue-quantconnect/logs';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { listInMemory } from '@marketglass/venue-quantconnect/windows';
import { z } from 'zod';
import { readLocalLog } from '../files/log-file.ts';
import { backtestSource, unwrapWindow } from './support/arguments.ts';
import { reporterOf } from './support/context.ts';
import { logInput, logOutput, logPage } from './support/log-page.ts';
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
  async run(args, context) {
    const source = sourceOf(args);
    if ('path' in source) {
      const { lines, caveats } = await readLocalLog(source.path, context.runtime);
      return logPage(listInMemory('lines', lines, Date.now()), caveats, args, context);
    }
    const { isFinal, caveats } = await readRunState(context.venue, source);
    return logPage(backtestLog(context.venue, source, isFinal, reporterOf(context)), caveats, args, context);
  },
});

import { routes } from '@marketglass/venue-quantconnect';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { backtestSource, unwrapWindow } from './support/arguments.ts';
import { reporterOf } from './support/context.ts';
import { localLogPage, logInput, logOutput, logPage } from './support/log-page.ts';
import { readTool } from './support/read-tool.ts';
import { sourceOf } from './support/source.ts';

export const readBacktestLogs = readTool({
  name: 'read_backtest_logs',
  title: 'Backtest logs',
  description: "A backtest's log lines.",
  routes: routes.backtestLog,
  input: z.object({ ...backtestSource, ...logInput }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output: logOutput,
  example: BACKTEST_EXAMPLE,
  async run(args, context) {
    const source = sourceOf(args);
    if ('path' in source) return localLogPage(source.path, args, context);
    return logPage(await context.venue.backtestLog(source, reporterOf(context)), args, context);
  },
});

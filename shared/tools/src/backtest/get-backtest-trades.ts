import { countTrades, unpackTrade } from '@marketglass/backtest/simulation/trade';
import { CodedError } from '@marketglass/core/errors';
import { nameField } from '@marketglass/toolkit/fields';
import { type PageRequest, pageByOffset, pageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { defineTool } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { findSeries } from './results/kept-series.ts';
import { type RunSeries, seriesLosses } from './results/run-series.ts';
import { findRun, unkeptTradeWarnings } from './results/runs.ts';
import { seriesRows } from './results/series-rows.ts';
import { tradeRow } from './results/trades.ts';

const indexesTo = (length: number) => Array.from({ length }, (_, index) => index);

function pageCandles(series: RunSeries | undefined, request: PageRequest) {
  if (!series) throw new CodedError('not_found', "This run's candles are not kept. Run it again.");
  const { count, toRow } = seriesRows(series);
  const { table, ...page } = pageByOffset(indexesTo(count), request, { toRow });
  const warnings = seriesLosses(series);
  return { candles: table, ...page, complete: warnings.length === 0, warnings };
}

export const getBacktestTrades = defineTool({
  name: 'get_backtest_trades',
  title: 'Trades of a backtest',
  description: 'Every trade of one of your recent backtests, oldest first, or with candles its chart data.',
  risk: 'read',
  routes: [],
  input: z.object({ run_id: nameField, candles: z.boolean().optional(), ...pageInput }),
  output: z.object({ trades: tableSchema.optional(), candles: tableSchema.optional(), ...pageOutput }),
  example: { run_id: '<run_id>' },
  async run(args, context) {
    const run = await findRun(context, args.run_id);
    const { total_trades: total = countTrades(run.trades), as_of = run.ranAt } = run.result;
    if (args.candles) return { ...pageCandles(await findSeries(context, args.run_id), args), as_of };
    const toRow = (index: number) => tradeRow(unpackTrade(run.trades, index, run.details), run.symbols);
    const { table, next_cursor } = pageByOffset(indexesTo(countTrades(run.trades)), args, { toRow });
    const warnings = unkeptTradeWarnings(run);
    return { trades: table, total, next_cursor, complete: warnings.length === 0, warnings, as_of };
  },
});

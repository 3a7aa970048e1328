import { isoTime } from '@marketglass/core/time';
import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { incomplete, mergeWarnings, routes } from '@marketglass/venue-quantconnect';
import { hasFillTime } from '@marketglass/venue-quantconnect/lean';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { booksOf } from '../analysis/books.ts';
import { type Holding, holdingRow, holdingsBefore } from '../analysis/holdings.ts';
import { requireFillTimes, select } from '../analysis/selection.ts';
import { splitWarnings } from '../analysis/splits.ts';
import { backtestSource, endField, multipliers } from './support/arguments.ts';
import { symbolFilter } from './support/order-filter.ts';
import { readTool } from './support/read-tool.ts';
import { readWholeBacktest, sourceOf } from './support/source.ts';
import { tablePage, text } from './support/tables.ts';

export const readBacktestHoldings = readTool({
  name: 'read_backtest_holdings',
  title: 'Backtest holdings',
  description: 'What a backtest held on a date, at cost. A short quantity is negative.',
  routes: routes.wholeBacktest,
  input: z.object({
    ...backtestSource,
    at: endField.optional().describe("A time, or a day's end; by default the run's"),
    symbol: symbolFilter,
    multipliers,
    ...barePageInput,
  }),
  output: z.object({ at: text, holdings: tableSchema, ...pageOutput }),
  example: { ...BACKTEST_EXAMPLE, at: '2022-06-30' },
  async run(args, context) {
    const backtest = await readWholeBacktest(sourceOf(args), context);
    const books = booksOf(backtest, args.multipliers);
    const selection = select(backtest, books, { symbol: args.symbol });
    const isDated = args.at !== undefined;
    if (isDated) requireFillTimes(books, selection, 'at needs');
    const end = args.at ?? Infinity;
    const { holdings, completeness } = holdingsBefore(books, end, selection.hasSecurity);
    const splits = books.splits.filter(({ after }) => after.time < end && selection.hasSecurity(after.security));
    const page = tablePage('holdings', args, {
      items: holdings,
      toRow: (holding: Holding) => holdingRow(holding, books),
      asOf: backtest.asOf,
      completeness: mergeWarnings(
        backtest,
        books.completeness,
        selection.completeness,
        completeness,
        splitWarnings(splits),
        isDated &&
          !selection.fills.every(hasFillTime) &&
          incomplete('The source says when orders were created, not when they filled, so some may have filled later.'),
      ),
    });
    return { at: isDated ? isoTime(end - 1) : null, ...page };
  },
});

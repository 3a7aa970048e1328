import { invalidInput } from '@marketglass/core/errors';
import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { mergeWarnings, notice, routes } from '@marketglass/venue-quantconnect';
import { securityFilter } from '@marketglass/venue-quantconnect/lean';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { booksOf } from '../analysis/books.ts';
import { fillTimeWarnings, hasUndatedExit, tradeRow } from '../analysis/breakdowns.ts';
import type { ClosedTrade } from '../analysis/trades.ts';
import { backtestSource, multipliers, period, periodTest } from './support/arguments.ts';
import { symbolFilter } from './support/order-filter.ts';
import { readTool } from './support/read-tool.ts';
import { readWholeBacktest, sourceOf } from './support/source.ts';
import { tablePage } from './support/tables.ts';

export const readBacktestTrades = readTool({
  name: 'read_backtest_trades',
  title: 'Backtest trades',
  description:
    'Closed trades rebuilt from fills, oldest lot first. pnl is before fees. from and to filter on exit time.',
  routes: routes.wholeBacktest,
  input: z.object({ ...backtestSource, symbol: symbolFilter, ...period, multipliers, ...barePageInput }),
  output: z.object({ trades: tableSchema, ...pageOutput }),
  example: BACKTEST_EXAMPLE,
  async run(args, context) {
    const isInPeriod = periodTest(args.from, args.to);
    const bySymbol = args.symbol ? securityFilter(args.symbol) : undefined;
    const backtest = await readWholeBacktest(sourceOf(args), context);
    const books = booksOf(backtest, args.multipliers);
    const trades = books.trades.filter(({ exit }) => bySymbol?.matches(exit.security) ?? true);
    if ((args.from ?? args.to) !== undefined && hasUndatedExit(trades)) {
      throw invalidInput(
        'from and to need exit times, and this source says only when the orders were created. Leave them out, or give the result file.',
      );
    }
    const items = trades.filter(({ exit }) => isInPeriod(exit.time));
    const feeNote =
      items.some(({ fee }) => !fee) &&
      notice("A trade's fees are null, not zero, where the source lacks them or they are in two currencies.");
    const completeness = mergeWarnings(
      backtest,
      books.completeness,
      fillTimeWarnings(trades),
      feeNote,
      ...(bySymbol?.warnings() ?? []).map(notice),
    );
    const toRow = (trade: ClosedTrade) => tradeRow(trade, books);
    return tablePage('trades', args, { items, toRow, asOf: backtest.asOf, completeness });
  },
});

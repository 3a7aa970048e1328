import { invalidInput } from '@marketglass/core/errors';
import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { allCaveats, noting } from '@marketglass/venue-quantconnect/lean/backtest';
import { securityFilter } from '@marketglass/venue-quantconnect/lean/security';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { booksOf } from '../analysis/books.ts';
import { fillTimeCaveats, hasUndatedExit, tradeRow } from '../analysis/breakdowns.ts';
import type { ClosedTrade } from '../analysis/trades.ts';
import { backtestSource, multipliers, period, periodTest } from './support/arguments.ts';
import { symbolFilter } from './support/order-filter.ts';
import { readTool } from './support/read-tool.ts';
import { ORDER_ROUTES, readWhole, sourceOf } from './support/source.ts';
import { tablePage } from './support/tables.ts';

export const readBacktestTrades = readTool({
  name: 'read_backtest_trades',
  title: 'Backtest trades',
  description:
    'Closed trades rebuilt from fills, oldest lot first. pnl is before fees. from and to filter on exit time.',
  routes: ORDER_ROUTES,
  input: z.object({ ...backtestSource, symbol: symbolFilter, ...period, multipliers, ...barePageInput }),
  output: z.object({ trades: tableSchema, ...pageOutput }),
  example: BACKTEST_EXAMPLE,
  async run(args, context) {
    const isInPeriod = periodTest(args.from, args.to);
    const bySymbol = args.symbol ? securityFilter(args.symbol) : undefined;
    const backtest = await readWhole(sourceOf(args), context);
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
      noting("A trade's fees are null, not zero, where the source lacks them or they are in two currencies.");
    const caveats = allCaveats(
      backtest,
      books.caveats,
      fillTimeCaveats(trades),
      feeNote,
      ...(bySymbol?.warnings() ?? []).map(noting),
    );
    const toRow = (trade: ClosedTrade) => tradeRow(trade, books);
    return tablePage('trades', args, { items, toRow, asOf: backtest.asOf, caveats });
  },
});

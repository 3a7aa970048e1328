import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { mergeWarnings, notice, routes } from '@marketglass/venue-quantconnect';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { accountCurrencyOf, booksOf } from '../analysis/books.ts';
import { select } from '../analysis/selection.ts';
import { splitWarnings } from '../analysis/splits.ts';
import { spreadGrouper } from '../analysis/spreads.ts';
import type { Trade } from '../analysis/trade.ts';
import { fillTimeWarnings, sortTrades, TRADE_SORTS, tradeRow } from '../analysis/trade-rows.ts';
import { backtestSource, checkPeriod, legs, multipliers, period } from './support/arguments.ts';
import { symbolFilter, tagFilter, tagTest } from './support/order-filter.ts';
import { readTool } from './support/read-tool.ts';
import { readRun, sourceOf } from './support/source.ts';
import { requireTrades } from './support/source-kinds.ts';
import { tablePage, text } from './support/tables.ts';

function withTag(trades: Trade[], tag: string | undefined): Trade[] {
  if (tag === undefined) return trades;
  const isInTag = tagTest(tag);
  return trades.filter(({ entry, exit }) => isInTag(entry.fill?.order.tag) || isInTag(exit.fill?.order.tag));
}

export const readBacktestTrades = readTool({
  name: 'read_backtest_trades',
  title: 'Backtest trades',
  description:
    "Closed trades: LEAN's, or rebuilt from fills, oldest lot first. A spread is one. pnl is before fees. mae and mfe, the worst and best open profit, are in account_currency. from and to filter on exit time.",
  routes: routes.wholeBacktest,
  input: z.object({
    ...backtestSource,
    symbol: symbolFilter,
    ...period,
    direction: z.enum(['long', 'short']).optional(),
    tag: tagFilter,
    sort: z.enum(TRADE_SORTS).optional().describe('By default, exit time'),
    legs,
    multipliers,
    ...barePageInput,
  }),
  output: z.object({ trades: tableSchema, account_currency: text, ...pageOutput }),
  example: BACKTEST_EXAMPLE,
  async run(args, context) {
    checkPeriod(args.from, args.to);
    const backtest = await readRun(sourceOf(args), context, { withExcursions: true });
    requireTrades(backtest, args);
    const books = booksOf(backtest, args.multipliers);
    const selection = select(backtest, books, args);
    const tagged = withTag(selection.trades, args.tag);
    const trades = (args.legs ? tagged : spreadGrouper(books)(tagged)).filter(
      ({ isLong }) => args.direction === undefined || isLong === (args.direction === 'long'),
    );
    const { ranked, unranked } = args.sort ? sortTrades(trades, args.sort) : { ranked: trades, unranked: [] };
    const completeness = mergeWarnings(
      backtest,
      books.completeness,
      fillTimeWarnings(selection.trades),
      trades.some(({ fee }) => !fee) &&
        notice("A trade's fees are null, not zero, where the source lacks them or they are in two currencies."),
      selection.completeness,
      splitWarnings(selection.splits),
      unranked.length > 0 && notice(`${unranked.length} trades lack what the list is sorted by, and stand last.`),
    );
    const toRow = (trade: Trade) => tradeRow(trade, books);
    const page = tablePage('trades', args, {
      items: [...ranked, ...unranked],
      toRow,
      asOf: backtest.asOf,
      completeness,
    });
    return { account_currency: accountCurrencyOf(backtest, books), ...page };
  },
});

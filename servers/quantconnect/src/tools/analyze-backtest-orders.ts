import { toPng } from '@marketglass/charts/png';
import { countBy } from '@marketglass/core/collections';
import { trustOutput } from '@marketglass/toolkit/paging';
import { clip, tableSchema, toTable } from '@marketglass/toolkit/table';
import { pictureTitle } from '@marketglass/tools/picture';
import { z } from 'zod';
import { booksOf } from '../analysis/books.ts';
import * as breakdowns from '../analysis/breakdowns.ts';
import { reconcile } from '../analysis/reconcile.ts';
import { totalsOf } from '../analysis/totals.ts';
import { BACKTEST_EXAMPLE } from '../demo/ids.ts';
import { noting } from '../lean/backtest.ts';
import { backtestSource, multipliers } from './support/arguments.ts';
import { readTool } from './support/read-tool.ts';
import { ORDER_ROUTES, readWhole, sourceOf } from './support/source.ts';
import { amount, closing, cutTables, text } from './support/tables.ts';

const EXTREME_TRADES = 3;
const TABLE_CHARACTERS = 6000;

const counts = z.record(z.string(), z.number());

async function drawMonths(title: string, months: ReturnType<typeof breakdowns.profitByMonth>) {
  const { barChart } = await import('@marketglass/charts/bar-chart');
  const bars = months.map(({ month, gross_pnl }) => ({ label: month, value: gross_pnl }));
  return toPng(barChart({ title, subtitle: 'Profit of closed trades by month, before fees', bars }));
}

export const analyzeBacktestOrders = readTool({
  name: 'analyze_backtest_orders',
  title: 'Analyse a backtest',
  description:
    "Sums up a backtest's orders: counts, rejections, fees, profit by symbol and month, slippage, open positions, best and worst trades, checked against LEAN's figures. Profit is before fees; null means unknown.",
  routes: ORDER_ROUTES,
  input: z.object({
    ...backtestSource,
    top: z.int().min(1).max(400).default(20).describe('Rows a table; symbols by largest gain or loss'),
    multipliers,
    generate_chart: z.boolean().optional(),
  }),
  output: z.object({
    name: text,
    total_orders: z.number(),
    by_status: counts,
    by_type: counts,
    currency: text,
    volume: amount,
    total_fees: amount,
    closed_trades: z.number(),
    winning_trades: z.number(),
    gross_pnl: amount,
    closed_trade_fees: amount,
    symbols_left_open: z.number(),
    by_currency: tableSchema,
    fees_by_currency: tableSchema,
    rejections: tableSchema,
    pnl_by_symbol: tableSchema,
    pnl_by_month: tableSchema,
    slippage: tableSchema,
    open_positions: tableSchema,
    best_trades: tableSchema,
    worst_trades: tableSchema,
    lean_comparison: tableSchema,
    differing_trades: tableSchema,
    ...trustOutput,
  }),
  example: BACKTEST_EXAMPLE,
  async run(args, context) {
    const backtest = await readWhole(sourceOf(args), context);
    const { orders, summary } = backtest;
    const books = booksOf(backtest, args.multipliers);
    const totals = totalsOf(backtest, books);
    const lean = reconcile(backtest, books, totals);
    const months = breakdowns.profitByMonth(books);
    const { best, worst } = breakdowns.extremeTrades(books, EXTREME_TRADES);
    const name = summary?.name ? clip(summary.name, 200) : null;
    const canDraw = totals.grossPnl !== null;
    if (args.generate_chart && canDraw)
      context.attachPng(await drawMonths(pictureTitle(name ?? 'Backtest', context.runtime.demo && !args.path), months));
    const { table, caveats: cuts } = cutTables(TABLE_CHARACTERS);
    return {
      name,
      total_orders: orders.length,
      by_status: countBy(orders, ({ status }) => status),
      by_type: countBy(orders, ({ type }) => type ?? 'not_stated'),
      currency: totals.currency,
      volume: totals.volume,
      total_fees: totals.fee?.amount ?? null,
      closed_trades: books.trades.length,
      winning_trades: books.trades.filter(({ isWin }) => isWin).length,
      gross_pnl: totals.grossPnl,
      closed_trade_fees: totals.tradeFee?.amount ?? null,
      symbols_left_open: books.openLots.length,
      by_currency: table('by_currency', totals.byCurrency.length > 1 ? totals.byCurrency : []),
      fees_by_currency: table('fees_by_currency', totals.feesByCurrency?.map((fee) => ({ ...fee })) ?? []),
      rejections: table('rejections', breakdowns.rejections(orders), args.top),
      pnl_by_symbol: table('pnl_by_symbol', breakdowns.profitBySymbol(books), args.top),
      pnl_by_month: table('pnl_by_month', months),
      slippage: table('slippage', breakdowns.slippage(books), args.top),
      open_positions: table('open_positions', breakdowns.openPositions(books), args.top),
      best_trades: toTable(best.map(breakdowns.tradeRow)),
      worst_trades: toTable(worst.map(breakdowns.tradeRow)),
      lean_comparison: toTable(lean.figures),
      differing_trades: table('differing_trades', lean.trades, EXTREME_TRADES),
      ...closing(
        backtest.asOf,
        backtest,
        books.caveats,
        totals.caveats,
        lean.caveats,
        breakdowns.unquotedNote(books),
        cuts(),
        args.generate_chart && !canDraw && noting('There is no chart, because the profit is not one known amount.'),
      ),
    };
  },
});

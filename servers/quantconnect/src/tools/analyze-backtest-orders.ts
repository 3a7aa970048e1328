import type { BarPanel } from '@marketglass/charts/figure';
import { countBy, groupBy } from '@marketglass/core/collections';
import { invalidInput } from '@marketglass/core/errors';
import { trustOutput } from '@marketglass/toolkit/paging';
import { clip, tableSchema, toTable } from '@marketglass/toolkit/table';
import { routes } from '@marketglass/venue-quantconnect';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { accountFigures, statedStartEquity } from '../analysis/account.ts';
import { accountCurrencyOf, type Books, booksOf, unknownDollarNotice } from '../analysis/books.ts';
import * as breakdowns from '../analysis/breakdowns.ts';
import { reconcile } from '../analysis/reconcile.ts';
import { rejections } from '../analysis/rejections.ts';
import { slippage, unquotedNote } from '../analysis/slippage.ts';
import { totalsOf } from '../analysis/totals.ts';
import { countUnsettled, countWins } from '../analysis/trades.ts';
import { backtestSource, multipliers } from './support/arguments.ts';
import { readEquityCurve } from './support/equity-curve.ts';
import { readTool } from './support/read-tool.ts';
import { readWholeBacktest, sourceOf } from './support/source.ts';
import { amount, resultFooter, tableLimiter, text } from './support/tables.ts';

const EXTREME_TRADES = 3;
const RANKED_ROWS = 20;
const TABLE_CHARACTERS = 6000;
const TRADE_TABLE_CHARACTERS = 3000;
const MAX_PICTURES = 8;

const counts = z.record(z.string(), z.number());

/** One panel for each currency, since one axis cannot serve two. */
function monthPanels(months: ReturnType<typeof breakdowns.profitByMonth>, books: Books): BarPanel[] {
  const byCurrency = groupBy(
    months,
    ({ currency }) => currency ?? (books.currencies.length === 1 ? books.currencies[0] : null),
  );
  const refusal = (cause: string) =>
    invalidInput(`The months cannot be drawn, because ${cause}. Leave out generate_chart.`);
  if (breakdowns.hasUndatedExit(books.trades)) throw refusal('the source does not say when its orders filled');
  if (months.some(({ gross_pnl }) => gross_pnl === null))
    throw refusal("a contract's multiplier or cash settlement is unknown");
  if (byCurrency.size > MAX_PICTURES) throw refusal(`they are in over ${MAX_PICTURES} currencies`);
  return [...byCurrency].map(([currency, own]) => ({
    title: 'Profit of closed trades by month, before fees',
    unit: currency,
    by: 'month',
    isChange: true,
    bars: own.map(({ month, gross_pnl }) => ({ label: month, value: gross_pnl })),
  }));
}

export const analyzeBacktestOrders = readTool({
  name: 'analyze_backtest_orders',
  title: 'Analyse a backtest',
  description:
    "Sums up a backtest. equity_change is its result: account_gross_pnl (closed trades) - account_fees + open_pnl + other_pnl, in account_currency. From its orders: counts, rejections, fees, profit before fees by symbol and month, slippage and spread, open positions, best and worst trades, checked against LEAN's figures. null means unknown.",
  routes: [...routes.wholeBacktest, ...routes.backtestChart],
  input: z.object({
    ...backtestSource,
    top: z.int().min(1).max(400).optional().describe('Rows a ranked table; by default 20, or 3 trades'),
    multipliers,
    generate_chart: z.boolean().optional(),
  }),
  output: z.object({
    name: text,
    equity_change: amount,
    return_pct: amount,
    account_gross_pnl: amount,
    account_fees: amount,
    open_pnl: amount,
    other_pnl: amount,
    account_currency: text,
    total_orders: z.number(),
    by_status: counts,
    by_type: counts,
    currency: text,
    volume: amount,
    total_fees: amount,
    closed_trades: z.number(),
    winning_trades: z.number().nullable(),
    unsettled_trades: z.number(),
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
    const source = sourceOf(args);
    const backtest = await readWholeBacktest(source, context);
    const { orders, summary } = backtest;
    const books = booksOf(backtest, args.multipliers);
    const totals = totalsOf(backtest, books);
    const lean = reconcile(backtest, books, totals);
    const months = breakdowns.profitByMonth(books);
    const top = args.top ?? RANKED_ROWS;
    const topTrades = args.top ?? EXTREME_TRADES;
    const { best, worst } = breakdowns.extremeTrades(books, topTrades);
    const name = summary?.name ? clip(summary.name, 200) : null;
    if (args.generate_chart) {
      const isSimulated = context.runtime.demo && !args.path;
      context.attachFigure(
        { title: name ?? 'Backtest', isSimulated, bars: monthPanels(months, books) },
        'In pnl_by_month.',
      );
    }
    const needsCurve = summary?.statistics['Net Profit'] !== undefined && statedStartEquity(summary) === null;
    const curve = needsCurve ? await readEquityCurve(source, summary, context) : [];
    const { table, completeness: limitWarnings } = tableLimiter(TABLE_CHARACTERS);
    const { table: tradeTable, completeness: tradeLimitWarnings } = tableLimiter(TRADE_TABLE_CHARACTERS);
    return {
      name,
      ...accountFigures(summary, books, curve[0]?.[1]),
      account_currency: accountCurrencyOf(backtest, books),
      total_orders: orders.length,
      by_status: countBy(orders, ({ status }) => status),
      by_type: countBy(orders, ({ type }) => type ?? 'not_stated'),
      currency: totals.currency,
      volume: totals.volume,
      total_fees: totals.fee?.amount ?? null,
      closed_trades: books.trades.length,
      winning_trades: countWins(books.trades),
      unsettled_trades: countUnsettled(books.trades),
      gross_pnl: totals.grossPnl,
      closed_trade_fees: totals.tradeFee?.amount ?? null,
      symbols_left_open: books.openLots.length,
      by_currency: table('by_currency', totals.byCurrency.length > 1 ? totals.byCurrency : []),
      fees_by_currency: table('fees_by_currency', totals.feesByCurrency?.map((fee) => ({ ...fee })) ?? []),
      rejections: table('rejections', rejections(orders), top),
      pnl_by_symbol: table('pnl_by_symbol', breakdowns.profitBySymbol(books), top),
      pnl_by_month: table('pnl_by_month', months),
      slippage: table('slippage', slippage(books), top),
      open_positions: table('open_positions', breakdowns.openPositions(books), top),
      best_trades: tradeTable('best_trades', best),
      worst_trades: tradeTable('worst_trades', worst),
      lean_comparison: toTable(lean.figures),
      differing_trades: tradeTable('differing_trades', lean.trades, topTrades),
      ...resultFooter(
        backtest.asOf,
        backtest,
        books.completeness,
        unknownDollarNotice(books),
        totals.completeness,
        lean.completeness,
        breakdowns.fillTimeWarnings(books.trades),
        unquotedNote(books),
        limitWarnings(),
        tradeLimitWarnings(),
      ),
    };
  },
});

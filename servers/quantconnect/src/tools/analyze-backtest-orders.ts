import { countBy } from '@marketglass/core/collections';
import { isoTime } from '@marketglass/core/time';
import { trustOutput } from '@marketglass/toolkit/paging';
import { clip, tableSchema } from '@marketglass/toolkit/table';
import { incomplete, mergeWarnings, notice, routes } from '@marketglass/venue-quantconnect';
import { type Backtest, hasOrders } from '@marketglass/venue-quantconnect/lean';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { accountFigures, partFigures, statedStartEquity } from '../analysis/account.ts';
import { accountCurrencyOf, type Books, booksOf, unknownDollarNotice } from '../analysis/books.ts';
import { profitTables } from '../analysis/breakdowns.ts';
import { checkCashFlows } from '../analysis/cash-flows.ts';
import { curveDuring } from '../analysis/equity.ts';
import { holdingRow, holdingsBefore } from '../analysis/holdings.ts';
import { incidentsOf } from '../analysis/incidents.ts';
import { countUnsettled, countWins } from '../analysis/matching.ts';
import { reconcile } from '../analysis/reconcile.ts';
import { rejections } from '../analysis/rejections.ts';
import { type Filter, requireFillTimes, type Selection, select } from '../analysis/selection.ts';
import { slippage, unquotedNote } from '../analysis/slippage.ts';
import { splitRow, splitWarnings } from '../analysis/splits.ts';
import { spreadGrouper } from '../analysis/spreads.ts';
import { type Totals, totalsOf } from '../analysis/totals.ts';
import type { Trade } from '../analysis/trade.ts';
import { extremeTrades, fillTimeWarnings, tradeRow } from '../analysis/trade-rows.ts';
import { profitFigure } from '../figures/profit.ts';
import { backtestSource, checkPeriod, legs, multipliers, period } from './support/arguments.ts';
import type { Context } from './support/context.ts';
import { tryCurves, whyThinned } from './support/equity-curve.ts';
import { symbolFilter } from './support/order-filter.ts';
import { readTool } from './support/read-tool.ts';
import { isSimulated, runTitleOf } from './support/runs.ts';
import { readRun, type Source, sourceOf } from './support/source.ts';
import { missingOrdersWarning, requireTrades } from './support/source-kinds.ts';
import { amount, fitTogether, resultFooter, text } from './support/tables.ts';

const EXTREME_TRADES = 3;
const RANKED_ROWS = 20;
/** Leaves room in a result for its figures and warnings. */
const TABLE_CHARACTERS = 33_000;

const counts = z.record(z.string(), z.number());

interface Subject {
  source: Source;
  backtest: Backtest;
  books: Books;
  selection: Selection;
}

async function accountOf({ source, backtest, books, selection }: Subject, filter: Filter, context: Context) {
  const { summary } = backtest;
  if (selection.isWhole && backtest.kind !== 'live') {
    const needsCurve = summary?.statistics['Net Profit'] !== undefined && statedStartEquity(summary) === null;
    const curves = needsCurve && (await tryCurves(source, summary, 'equity_change and other_pnl are null', context));
    const firstEquity = curves ? curves.equity[0]?.[1] : undefined;
    return { figures: accountFigures(backtest, books, firstEquity), completeness: mergeWarnings(curves) };
  }
  if (filter.symbol !== undefined) {
    const why = "equity_change is null, since LEAN records only the whole account's. closed_net_pnl is this symbol's.";
    return { figures: partFigures(backtest, books, selection, []), completeness: notice(why) };
  }
  const curves = await tryCurves(source, summary, 'equity_change and return_pct are null', context);
  const { whyNoReturns, caveat } = checkCashFlows(backtest, curves.equity);
  if (whyNoReturns) {
    const completeness = mergeWarnings(curves, incomplete(`equity_change and return_pct are null. ${whyNoReturns}`));
    return { figures: partFigures(backtest, books, selection, []), completeness };
  }
  const thinned = whyThinned(curves, backtest.kind === 'live');
  return {
    figures: partFigures(backtest, books, selection, curveDuring(curves.equity, filter.from, filter.to)),
    completeness: mergeWarnings(curves, !!thinned && incomplete(`${thinned} So equity_change is approximate.`), caveat),
  };
}

function tradeFigures({ backtest, selection: { trades } }: Subject, totals: Totals, grouped: Trade[]) {
  const stated = backtest.kind === 'summary' ? backtest.summary?.tradeTotals : undefined;
  const spreads = grouped.filter(({ spread }) => spread);
  return {
    closed_trades: stated ? stated.count : trades.length,
    winning_trades: stated ? stated.wins : countWins(trades),
    unsettled_trades: countUnsettled(trades),
    closed_spreads: stated ? null : spreads.length,
    winning_spreads: stated ? null : countWins(spreads),
    gross_pnl: stated ? null : totals.grossPnl,
    closed_trade_fees: stated ? stated.fees : (totals.tradeFee?.amount ?? null),
    closed_net_pnl: stated ? null : totals.net.amount,
    closed_net_currency: totals.net.currency,
  };
}

function describe({ symbol, from, to }: Filter): string {
  const parts = [symbol, from !== undefined && `from ${isoTime(from)}`, to !== undefined && `to ${isoTime(to - 1)}`];
  return ['Profit of closed trades', ...parts].filter(Boolean).join(', ');
}

export const analyzeBacktestOrders = readTool({
  name: 'analyze_backtest_orders',
  title: 'Analyse a backtest',
  description:
    "Sums up a backtest, or one symbol or period of it. equity_change is its result: account_gross_pnl (closed trades) - account_fees + open_pnl + other_pnl, in account_currency. Also closed trades' profit before and after fees by symbol, underlying, month, side and tag; best and worst trades, open positions, slippage, rejections, margin calls, stale fills and splits. closed_trades counts each leg of a spread, as LEAN does. null means unknown.",
  routes: [...routes.wholeBacktest, ...routes.backtestCurves],
  input: z.object({
    ...backtestSource,
    symbol: symbolFilter,
    ...period,
    top: z.int().min(1).max(400).optional().describe('Rows a ranked table; by default 20, or 3 trades'),
    legs,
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
    total_orders: amount,
    by_status: counts,
    by_type: counts,
    currency: text,
    volume: amount,
    total_fees: amount,
    closed_trades: amount,
    winning_trades: amount,
    unsettled_trades: z.number(),
    closed_spreads: amount,
    winning_spreads: amount,
    gross_pnl: amount,
    closed_trade_fees: amount,
    closed_net_pnl: amount,
    closed_net_currency: text,
    symbols_left_open: amount,
    margin_calls: amount,
    stale_fills: amount,
    by_currency: tableSchema,
    fees_by_currency: tableSchema,
    rejections: tableSchema,
    incidents: tableSchema,
    splits: tableSchema,
    pnl_by_symbol: tableSchema,
    pnl_by_underlying: tableSchema,
    pnl_by_month: tableSchema,
    pnl_by_side: tableSchema,
    pnl_by_tag: tableSchema,
    pnl_by_exit_tag: tableSchema,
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
    checkPeriod(args.from, args.to);
    const source = sourceOf(args);
    const backtest = await readRun(source, context);
    const books = booksOf(backtest, args.multipliers);
    const selection = select(backtest, books, args);
    if (!selection.isWhole || args.generate_chart) requireTrades(backtest);
    if ((args.from ?? args.to) !== undefined) requireFillTimes(books, selection, 'from and to need');
    const subject = { source, backtest, books, selection };
    const { orders, fills, trades } = selection;
    const account = await accountOf(subject, args, context);
    const totals = totalsOf(selection, books);
    const lean = selection.isWhole ? reconcile(backtest, books, totals) : undefined;
    const groupSpreads = spreadGrouper(books);
    const grouped = groupSpreads(trades);
    const ranked = args.legs ? trades : grouped;
    const profit = profitTables(trades, args.legs ? (some) => some : groupSpreads, books);
    const held = holdingsBefore(books, args.to ?? Infinity, selection.hasSecurity);
    const incidents = incidentsOf(orders, backtest);
    const top = args.top ?? RANKED_ROWS;
    const topTrades = args.top ?? EXTREME_TRADES;
    const extremes = (sort: 'best' | 'worst') =>
      extremeTrades(ranked, sort, topTrades).map((one) => tradeRow(one, books));
    const openRows = held.holdings.map((one) => ({ ...holdingRow(one, books), quantity: Math.abs(one.quantity) }));
    const { tables, completeness: cuts } = fitTogether(
      {
        by_currency: [totals.byCurrency.length > 1 ? totals.byCurrency : []],
        fees_by_currency: [totals.feesByCurrency?.map((fee) => ({ ...fee })) ?? []],
        rejections: [rejections(orders), top],
        incidents: [incidents.rows, top],
        splits: [selection.splits.map(splitRow), top],
        pnl_by_symbol: [profit.bySymbol, top],
        pnl_by_underlying: [profit.byUnderlying, top],
        pnl_by_month: [profit.byMonth],
        pnl_by_side: [profit.bySide],
        pnl_by_tag: [profit.byEntryTag, top],
        pnl_by_exit_tag: [profit.byExitTag, top],
        slippage: [slippage(fills, books), top],
        open_positions: [openRows, top],
        best_trades: [extremes('best')],
        worst_trades: [extremes('worst')],
        lean_comparison: [lean?.figures ?? []],
        differing_trades: [lean?.trades ?? [], topTrades],
      },
      TABLE_CHARACTERS,
    );
    const name = backtest.summary?.name;
    if (args.generate_chart) {
      const heading = {
        title: runTitleOf(source, name),
        subtitle: describe(args),
        isSimulated: isSimulated(source, context),
      };
      // Closed trades alone can show a profit in a run that lost.
      const { equity_change: value = null } = account.figures;
      const unit = accountCurrencyOf(backtest, books);
      const stats = value === null ? [] : [{ label: "Whole run's profit", value, unit, isChange: true }];
      const figure = { ...heading, stats, ...profitFigure(profit, ranked, books) };
      context.attachFigure(figure, 'In pnl_by_month and pnl_by_underlying. read_backtest_trades pages the trades.');
    }
    const ifOrders = <Value>(value: Value) => (hasOrders(backtest) ? value : null);
    return {
      name: name ? clip(name, 200) : null,
      ...account.figures,
      account_currency: accountCurrencyOf(backtest, books),
      total_orders: ifOrders(orders.length) ?? backtest.summary?.orderCount ?? null,
      by_status: countBy(orders, ({ status }) => status),
      by_type: countBy(orders, ({ type }) => type ?? 'not_stated'),
      currency: totals.currency,
      volume: ifOrders(totals.volume),
      total_fees: ifOrders(totals.fee?.amount ?? null),
      ...tradeFigures(subject, totals, grouped),
      symbols_left_open: ifOrders(held.holdings.length),
      margin_calls: incidents.marginCalls,
      stale_fills: incidents.staleFills,
      ...tables,
      ...resultFooter(
        backtest.asOf,
        backtest,
        missingOrdersWarning(backtest),
        books.completeness,
        selection.completeness,
        account.completeness,
        unknownDollarNotice(books),
        incidents.completeness,
        splitWarnings(selection.splits),
        held.completeness,
        totals.completeness,
        lean?.completeness,
        fillTimeWarnings(trades),
        unquotedNote(fills),
        cuts,
      ),
    };
  },
});

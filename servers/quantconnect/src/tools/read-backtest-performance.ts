import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { findZone } from '@marketglass/core/time-zones';
import { MAX_DRAWDOWNS, type PerformanceReport, reportOfSamples } from '@marketglass/performance/report';
import { trustOutput } from '@marketglass/toolkit/paging';
import { clip } from '@marketglass/toolkit/table';
import { presentReport, reportOutput } from '@marketglass/tools/performance/report-result';
import { notice } from '@marketglass/venue-quantconnect';
import { type Summary, statisticValue } from '@marketglass/venue-quantconnect/lean';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { booksOf } from '../analysis/books.ts';
import { checkCashFlows } from '../analysis/cash-flows.ts';
import { curveDuring, seriesOf } from '../analysis/equity.ts';
import { splitWarnings } from '../analysis/splits.ts';
import { spreadGrouper } from '../analysis/spreads.ts';
import { performanceFigure } from '../figures/performance.ts';
import { figureTrades } from '../figures/trades.ts';
import { period, periodTest } from './support/arguments.ts';
import type { Context } from './support/context.ts';
import { readCurves, whyThinned } from './support/equity-curve.ts';
import { readTool } from './support/read-tool.ts';
import {
  currencyOf,
  isSimulated,
  type OpenRun,
  openRun,
  readWholeRun,
  runNameOf,
  runRoutes,
  runSource,
  runSourceOf,
  runTitleOf,
} from './support/runs.ts';
import { amount, resultFooter, shownText, text } from './support/tables.ts';

/** A cloud backtest's trades are put on the picture only if they take ten requests at most. */
const MAX_ORDERS_FOR_PICTURE = 1000;
/** LEAN rounds its drawdown to a tenth of a percent, and its return to a thousandth. */
const LEAN_ROUNDING = { drawdown: 0.0501, return: 0.0011 };

const SAMPLING = 'Sampled by LEAN, so a low between two samples is missed';

function zoneNamed(name: string) {
  const zone = findZone(name);
  if (zone) return zone;
  throw invalidInput(`timezone ${quote(name, 40)} names no one time zone. Give one like America/New_York or UTC+8.`);
}

const leanFigures = (summary: Summary | null) => ({
  lean_return_pct: statisticValue(summary?.statistics['Net Profit']),
  lean_drawdown_pct: statisticValue(summary?.statistics.Drawdown),
  lean_sharpe_ratio: statisticValue(summary?.statistics['Sharpe Ratio']),
});

/** No source says that its curve was cut, but LEAN's own figures come from the whole of it. */
function whyDoubtful({ ratios }: PerformanceReport, lean: ReturnType<typeof leanFigures>): string | undefined {
  const differs = (ours: number, theirs: number | null, rounding: number) =>
    theirs !== null && Math.abs(ours - theirs) > rounding;
  return differs(ratios.total_return_pct, lean.lean_return_pct, LEAN_ROUNDING.return) ||
    differs(ratios.max_drawdown_pct, lean.lean_drawdown_pct, LEAN_ROUNDING.drawdown)
    ? "The equity curve does not give LEAN's own return and drawdown, so it lacks some of the points that LEAN had."
    : undefined;
}

async function tradesToDraw(
  run: OpenRun,
  currency: string | null,
  isInPeriod: (time: number) => boolean,
  context: Context,
) {
  const leftOut = { notes: ['Trades are not drawn. read_backtest_trades lists those of a backtest.'] };
  if (!run.local && (run.summary?.orderCount ?? Infinity) > MAX_ORDERS_FOR_PICTURE) return leftOut;
  const backtest = await readWholeRun(run, context).catch(expectedFailure);
  if (backtest instanceof CodedError || !backtest.complete) return leftOut;
  const books = booksOf(backtest);
  return figureTrades(spreadGrouper(books)(books.trades.filter(({ exit }) => isInPeriod(exit.time))), currency);
}

export const readBacktestPerformance = readTool({
  name: 'read_backtest_performance',
  title: 'Performance report',
  description:
    "A backtest's or live algorithm's monthly and yearly returns from equity, its deepest drawdowns, and its ratios beside the benchmark's.",
  routes: runRoutes,
  input: z.object({
    ...runSource,
    ...period,
    timezone: z.string().default('UTC').describe('Of the months'),
    top: z.int().min(1).max(MAX_DRAWDOWNS).optional().describe('Drawdowns; by default 10'),
    generate_chart: z.boolean().default(true),
  }),
  output: z.object({
    name: text,
    currency: text,
    ...reportOutput,
    lean_return_pct: amount,
    lean_drawdown_pct: amount,
    lean_sharpe_ratio: amount,
    equity_points: z.number(),
    ...trustOutput,
  }),
  example: BACKTEST_EXAMPLE,
  async run(args, context) {
    const isInPeriod = periodTest(args.from, args.to);
    const zone = zoneNamed(args.timezone);
    const source = runSourceOf(args);
    const curves = await readCurves(source, context);
    const run = await openRun(source, context);
    if (curves.equity.length === 0) {
      throw new CodedError(
        'not_found',
        'This run has no equity curve, which only a result with its charts holds. For the profit of its closed trades by month, use analyze_backtest_orders.',
      );
    }
    const { whyNoReturns, caveat } = checkCashFlows(run, curves.equity);
    if (whyNoReturns) {
      throw invalidInput(
        `This run's returns cannot be known. ${whyNoReturns} read_live_chart has the equity, and analyze_backtest_orders the profit of its trades.`,
      );
    }
    const equity = curveDuring(curves.equity, args.from, args.to);
    if (equity.length === 0)
      throw invalidInput('The run has no equity in that period. Leave out from and to for its dates.');
    const report = reportOfSamples(seriesOf(equity), { benchmark: seriesOf(curves.benchmark), zone });
    const isLive = run.kind === 'live';
    const lean = leanFigures((args.from ?? args.to) === undefined ? run.summary : null);
    const thinnedBecause = whyThinned(curves, isLive) ?? whyDoubtful(report, lean);
    const setting = { top: args.top, timezone: args.timezone, benchmark: "The algorithm's own", thinnedBecause };
    const { warnings, ...shown } = presentReport(report, setting);
    const currency = await currencyOf(run, context);
    const name = shownText(runNameOf(source, run.summary?.name), 200);
    const footer = resultFooter(
      curves.asOf,
      curves,
      { complete: !shown.approximate, warnings },
      run.local &&
        splitWarnings(
          booksOf(run.local).splits.filter(({ status, after }) => status === 'unadjusted' && isInPeriod(after.time)),
        ),
      report.ratios.max_drawdown_pct >= 100 && notice('Equity fell to zero or below, so the yearly ratios are null.'),
      !report.benchmarkRatios &&
        notice('The source has no benchmark prices that cover these dates, or they stop changing before the end.'),
      caveat,
    );
    if (args.generate_chart) {
      const { notes, ...trades } = await tradesToDraw(run, currency, isInPeriod, context);
      const figure = {
        ...performanceFigure(report, equity, report.benchmarkRatios ? curves.benchmark : []),
        ...trades,
        title: clip(runTitleOf(source, run.summary?.name), 200),
        subtitle: `${isLive ? 'Live' : 'LEAN backtest'}, months in ${args.timezone}`,
        isSimulated: isSimulated(source, context),
        currency,
        tables: [
          { title: 'Ratios', ...shown.ratios },
          { title: 'Drawdowns', ...shown.drawdowns },
        ],
        notes: [...footer.warnings, ...notes],
      };
      context.attachFigure(figure, 'In the tables. read_backtest_chart or read_live_chart has the curves.');
    }
    const assumptions = { ...shown.assumptions, equity: SAMPLING };
    return { name, currency, ...shown, assumptions, ...lean, equity_points: equity.length, ...footer };
  },
});

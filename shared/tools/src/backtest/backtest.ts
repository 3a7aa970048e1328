import { invalidInput } from '@marketglass/core/errors';
import { MINUTE } from '@marketglass/core/time';
import { nameField } from '@marketglass/toolkit/fields';
import { defineTool, type Tool, type ToolContext } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { GUIDE_URI } from '../pine/guide-resource.ts';
import { DEFAULT_BALANCE, exampleStrategy, studyInput, translateStudy } from './arguments.ts';
import { loadStudy } from './data/load.ts';
import { openStrategy } from './open-strategy.ts';
import type { BacktestOptions } from './options.ts';
import { backtestOutput, presentBacktest } from './results/backtest-result.ts';
import { findSeries, keepSeries } from './results/kept-series.ts';
import { presentRunReport } from './results/run-report.ts';
import { MAX_CANDLES, type RunSeries } from './results/run-series.ts';
import { findRun, keepRun, type Run } from './results/runs.ts';
import { admitted } from './threads/admission.ts';
import { placesToRun } from './threads/first-run.ts';

const PAGED = 'get_backtest_trades pages the trades, or with candles: true the candles, plots and equity.';
const RUN_NUMBERS = `In equity and monthly_pnl. ${PAGED}`;
const REPORT_NUMBERS = `In monthly_returns and drawdowns. ${PAGED}`;

async function figureOf(run: Run, context: ToolContext<unknown>, zoneMs: number, fresh?: RunSeries) {
  const { runFigure } = await import('./results/run-picture.ts');
  const series = fresh ?? (await findSeries(context, run.result.run_id ?? ''));
  return runFigure(run, series, context.runtime.demo, zoneMs);
}

async function redraw(
  runId: string | undefined,
  json: string | undefined,
  context: ToolContext<unknown>,
  zoneMs: number,
) {
  if (runId !== undefined && json !== undefined) throw invalidInput('Give run_id or metrics_json, not both.');
  if (runId !== undefined) {
    const run = await findRun(context, runId);
    context.attachFigure(await figureOf(run, context, zoneMs), RUN_NUMBERS);
    return run.result;
  }
  if (json === undefined) throw invalidInput('action "chart" needs run_id or metrics_json from an earlier run.');
  const { figure, result } = (await import('./results/pasted-picture.ts')).pastedFigure(json, zoneMs);
  context.attachFigure(figure, 'In the metrics_json that you gave.');
  return result;
}

async function explain(
  runId: string | undefined,
  json: string | undefined,
  context: ToolContext<unknown>,
  zoneMs: number,
) {
  if (runId === undefined || json !== undefined) {
    throw invalidInput(
      'action "report" needs the run_id of an earlier run. metrics_json holds too few points for one.',
    );
  }
  const run = await findRun(context, runId);
  context.attachFigure(await figureOf(run, context, zoneMs), REPORT_NUMBERS);
  return presentRunReport(run, zoneMs);
}

/** A chart or a report shows a run as it was, so an argument that would change the run cannot be obeyed. */
function refuseRunArguments(action: string, given: Record<string, unknown>, defaults: Record<string, unknown>): void {
  const names = Object.keys(given).filter((name) => name !== 'generate_chart' && given[name] !== defaults[name]);
  if (names.length === 0) return;
  throw invalidInput(
    `action "${action}" shows an earlier run as it was. Leave out ${names.join(', ')}, or use action "run".`,
  );
}

export function backtestTool(options: BacktestOptions): Tool<unknown> {
  const example = { strategy_config: exampleStrategy(options), period: '1y' };
  const shared = studyInput(options);
  const zoneMs = options.zoneMinutes * MINUTE;
  return defineTool({
    name: 'backtest',
    title: 'Backtest a strategy',
    description:
      'Tests indicator rules or a Pine script on past candles, fetched or supplied; no order is placed. Entry conditions are ANDed, ' +
      'exit conditions ORed. _pct arguments are percents; fees and slippage are fractions a side. ' +
      `With a run_id, action "chart" draws that run, and "report" adds its monthly returns and drawdowns. See list_indicators and ${GUIDE_URI}. Example: ${JSON.stringify(example)}`,
    risk: 'execute',
    riskReason: "Runs a simulation or a Pine script on the server's processors and may fetch many pages of candles.",
    routes: options.routes,
    deadlineMs: 5 * MINUTE,
    input: z.object({
      action: z.enum(['run', 'chart', 'report']).default('run'),
      ...shared,
      run_id: nameField.optional(),
      metrics_json: z.string().optional().describe('An earlier result, to chart'),
    }),
    translate: translateStudy,
    output: backtestOutput,
    example,
    async run({ action, run_id, metrics_json, ...args }, context: ToolContext<unknown>) {
      if (action !== 'run') {
        refuseRunArguments(action, args, z.object(shared).parse({ starting_balance: DEFAULT_BALANCE }));
        return (action === 'chart' ? redraw : explain)(run_id, metrics_json, context, zoneMs);
      }
      if (run_id ?? metrics_json) throw invalidInput('run_id and metrics_json go with action "chart" or "report".');
      const strategy = await openStrategy(args, context, example);
      return await admitted(context.runtime, async () => {
        const { reader, runnerOf } = await placesToRun(strategy, args, context.runtime);
        const loaded = await loadStudy({ options, args, ...strategy, reader }, context);
        const detail = args.generate_chart ? 'drawn' : 'undrawn';
        const { report, series } = await runnerOf(loaded.study).run(
          'runBacktest',
          [strategy.source, loaded.study, zoneMs, MAX_CANDLES[detail]],
          context.signal,
        );
        const { run, kept } = keepRun(context, presentBacktest(report, loaded, args), report);
        await Promise.all([kept, keepSeries(context, run.result.run_id ?? '', detail, series)]);
        if (args.generate_chart) context.attachFigure(await figureOf(run, context, zoneMs, series), RUN_NUMBERS);
        return run.result;
      });
    },
  });
}

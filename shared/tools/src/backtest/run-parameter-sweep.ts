import { UNKNOWN_YEAR } from '@marketglass/backtest/report/warnings';
import { foldsOf, OBJECTIVES, type WalkForwardPlan } from '@marketglass/backtest/sweep/sweep';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { MINUTE } from '@marketglass/core/time';
import { defineTool, type RawArguments, type Tool, type ToolContext } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { exampleStrategy, studyInput, translateStudy } from './arguments.ts';
import { loadStudy } from './data/load.ts';
import { openStrategy } from './open-strategy.ts';
import type { BacktestOptions } from './options.ts';
import { presentSweep, sweepOutput } from './results/sweep-result.ts';
import { sweepInParallel } from './threads/parallel-sweep.ts';
import { poolOf } from './threads/pool.ts';

/**
 * For each kind of strategy: the limit on bars times combinations, and about how many combinations keep a thread busy.
 * The second is a guess, as threads are started before the bars are known.
 */
const SCALES = {
  rules: { maxWork: 5e9, combinationsPerThread: 200 },
  pine: { maxWork: 5e8, combinationsPerThread: 20 },
};

const walkForwardField = z.object({
  folds: z.int().min(1).max(20).default(5),
  train_spans: z.int().min(1).max(20).default(3),
  anchored: z.boolean().default(false),
});

/** How many times over a walk-forward test goes through the window. A script runs each fold from the first bar. */
function passesOf(plan: WalkForwardPlan | undefined, isScript: boolean): number {
  if (!plan) return 1;
  const meanTraining = plan.train_spans + (plan.anchored || isScript ? (plan.folds - 1) / 2 : 0);
  return 1 + (plan.folds * meanTraining) / (plan.folds + plan.train_spans);
}

function checkWork(combinations: number, bars: number, passes: number, maxWork: number): void {
  const allowed = Math.floor(maxWork / (bars * passes));
  if (combinations <= allowed) return;
  const sizes = `${combinations} combinations over ${bars} bars${passes > 1 ? ' with walk_forward' : ''}`;
  const advice = `Use at most ${allowed} combinations, or a shorter window, a longer timeframe or fewer symbols.`;
  throw new CodedError(
    'limit_exceeded',
    `${sizes} is past the limit of ${maxWork / 1e9} billion bars in all. ${advice}`,
  );
}

function translate(raw: RawArguments): RawArguments {
  const { walk_forward: plan, ...rest } = translateStudy(raw);
  if (plan === undefined || plan === false || plan === 'false') return rest;
  return { ...rest, walk_forward: plan === true || plan === 'true' ? {} : plan };
}

export function sweepTool(options: BacktestOptions): Tool<unknown> {
  const example = {
    strategy_config: exampleStrategy(options),
    period: '1y',
    grid: { 'fast.period': [5, 10, 15, 20], 'slow.period': [30, 40, 50, 60] },
  };
  return defineTool({
    name: 'run_parameter_sweep',
    title: 'Sweep parameters',
    description:
      'Backtests every combination in grid, ranks them, and says whether the winner has timing beyond luck and ' +
      'market drift (verdict, significant, deflated_sharpe). walk_forward also trades each choice on later, unseen bars. generate_chart gives a ' +
      'heat map. With pine, grid keys are input names. Other arguments are as in `backtest`.',
    risk: 'execute',
    riskReason: "Runs many simulations on all of the server's processors.",
    routes: options.routes,
    deadlineMs: 15 * MINUTE,
    isLong: true,
    serveQueue: async (runtime, stopped) => (await import('./threads/sweep-worker.ts')).serveSweeps(runtime, stopped),
    input: z.object({
      ...studyInput(options),
      grid: z
        .record(z.string(), z.unknown())
        .describe(
          '{"fast.period":[10,20],"stop_loss_pct":{"from":2,"to":8,"step":2},"entry_conditions.0.value":[25,30]}',
        ),
      objective: z.enum(OBJECTIVES).default('sharpe_ratio'),
      top: z.int().min(1).max(100).default(10),
      min_trades: z.int().min(0).default(0).describe('Leaves out rows with fewer total_trades'),
      walk_forward: walkForwardField.optional(),
    }),
    translate,
    output: sweepOutput,
    example,
    async run(args, context: ToolContext<unknown>) {
      const { objective, min_trades: minTrades, walk_forward: plan } = args;
      const strategy = await openStrategy(args, context, example);
      const { grid, source, needs } = strategy;
      if (!grid) throw new Error('a sweep was planned without its grid');
      const { maxWork, combinationsPerThread } = SCALES[source.kind];
      const isScript = source.kind === 'pine';
      void poolOf(context.runtime).warmUp(Math.ceil(grid.combinations / combinationsPerThread));
      const isFetched = args.ohlcv_json === undefined && args.ohlcv_file === undefined;
      const warmUp = isScript && isFetched ? needs.warmUpBars : 0;
      const checkSize = (bars: number) =>
        checkWork(grid.combinations, bars + warmUp, passesOf(plan, isScript), maxWork);
      const loaded = await loadStudy({ options, args, ...strategy, checkSize }, context);
      if (Number.isNaN(loaded.study.periodsPerYear)) throw invalidInput(`The sweep cannot be judged: ${UNKNOWN_YEAR}.`);
      const sweep = {
        study: loaded.study,
        grid,
        objective,
        minTrades,
        folds: plan ? foldsOf(loaded.timeline.length, plan) : [],
      };
      const { conclusion, scores } = await sweepInParallel({ plan: { source, sweep }, top: args.top }, context);
      const result = presentSweep(conclusion, sweep, loaded, args);
      if (!args.generate_chart) return result;
      const { sweepPicture } = await import('./results/sweep-picture.ts');
      const outcome = { sweep, scores, winner: conclusion.winner };
      const { figure, table, numbers } = sweepPicture(
        result,
        outcome,
        context.runtime.demo,
        options.zoneMinutes * MINUTE,
      );
      context.attachFigure(figure, numbers);
      return { ...result, scores: table };
    },
  });
}

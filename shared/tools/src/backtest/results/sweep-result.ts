import { nullWarnings } from '@marketglass/backtest/report/warnings';
import type { Conclusion } from '@marketglass/backtest/sweep/conclusion';
import type { Sweep } from '@marketglass/backtest/sweep/sweep';
import { isoTime } from '@marketglass/core/time';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import { z } from 'zod';
import type { StudyArguments } from '../arguments.ts';
import type { LoadedStudy } from '../data/load.ts';
import { benchmarkOutput, figure, mainMetrics, metricsOutput, rounded } from './figures.ts';
import { describeSetting, settingOutput } from './setting.ts';
import { verdictOf } from './verdict.ts';

export const sweepOutput = z.object({
  combinations: z.number(),
  objective: z.string(),
  significant: z.boolean(),
  deflated_sharpe: figure,
  lucky_sharpe: figure,
  verdict: z.string(),
  best: tableSchema,
  neighbours: tableSchema,
  scores: tableSchema.optional(),
  bars: z.number(),
  ...benchmarkOutput,
  walk_forward: z
    .object({
      holds_up: z.boolean(),
      ...metricsOutput,
      return_after_costs_pct: z.number().optional(),
      ...benchmarkOutput,
      in_sample: z.object({ sharpe_ratio: figure, annualized_return_pct: figure, max_drawdown_pct: figure }),
      folds: tableSchema,
    })
    .optional(),
  ...settingOutput,
  // A sweep is refused where this is unknown.
  periods_per_year: z.number(),
});

export type SweepResult = z.output<typeof sweepOutput>;

function presentWalkForward(tested: NonNullable<Conclusion['walkForward']>, { objective }: Sweep) {
  const folds = tested.folds.map(({ trainStart, testStart, testEnd, traded }, index) => ({
    fold: index + 1,
    train_start: isoTime(trainStart),
    test_start: isoTime(testStart),
    test_end: isoTime(testEnd),
    ...traded?.values,
    [`train_${objective}`]: traded?.train[objective],
    [`test_${objective}`]: traded?.test[objective],
    test_return_pct: traded?.test.total_return_pct,
    test_trades: traded?.test.total_trades,
  }));
  return {
    holds_up: tested.finding === 'passed',
    ...tested.outOfSample,
    return_after_costs_pct: tested.returnAfterCostsPct,
    ...tested.benchmark,
    in_sample: tested.inSample,
    folds: toTable(folds),
  };
}

export function presentSweep(conclusion: Conclusion, sweep: Sweep, loaded: LoadedStudy, args: StudyArguments) {
  const { grid, objective } = sweep;
  const tableOf = (rows: Conclusion['best']) =>
    toTable(
      rows.map(({ values, metrics, afterCosts }) => ({
        ...values,
        [objective]: metrics[objective],
        ...mainMetrics(metrics),
        return_after_costs_pct: afterCosts?.total_return_pct,
      })),
    );
  const { walkForward: tested } = conclusion;
  const nullsOutOfSample = tested ? nullWarnings({ ...tested.outOfSample, ...tested.benchmark }) : [];
  const warnings = [
    ...conclusion.warnings,
    ...nullWarnings({ ...conclusion.benchmark }),
    ...nullsOutOfSample.map((warning) => `In walk_forward, ${warning}`),
  ];
  return rounded<SweepResult>({
    combinations: grid.combinations,
    objective,
    significant: conclusion.finding === 'passed',
    deflated_sharpe: conclusion.deflatedSharpe,
    lucky_sharpe: conclusion.luckySharpe,
    verdict: verdictOf(conclusion, grid.combinations),
    best: tableOf(conclusion.best),
    neighbours: tableOf(conclusion.neighbours),
    bars: loaded.timeline.length,
    ...conclusion.benchmark,
    walk_forward: tested && presentWalkForward(tested, sweep),
    ...describeSetting(loaded, conclusion.description, args, warnings),
    periods_per_year: loaded.study.periodsPerYear,
  });
}

import { invalidInput } from '@marketglass/core/errors';
import type { Metrics } from '../metrics.ts';
import type { Span, Study } from '../simulation/study.ts';
import type { Grid } from './grid.ts';

export const OBJECTIVES = [
  'sharpe_ratio',
  'sortino_ratio',
  'calmar_ratio',
  'total_return_pct',
  'annualized_return_pct',
  'max_drawdown_pct',
  'profit_factor',
  'win_rate_pct',
  'expectancy',
] as const satisfies (keyof Metrics)[];

export type Objective = (typeof OBJECTIVES)[number];

interface Fold {
  train: Span;
  test: Span;
}

/** Everything about a sweep but its strategy, as plain data that can be sent to another thread. */
export interface Sweep {
  study: Study;
  grid: Grid;
  objective: Objective;
  /** A combination with fewer trades over the window is left out of the ranking. */
  minTrades: number;
  /** Empty without a walk-forward test. */
  folds: Fold[];
}

export interface WalkForwardPlan {
  folds: number;
  train_spans: number;
  anchored: boolean;
}

/** 1 where more is better, -1 where less is. */
export const signOf = (objective: Objective) => (objective === 'max_drawdown_pct' ? -1 : 1);

export const needsDrawdown = (objective: Objective) => objective === 'max_drawdown_pct' || objective === 'calmar_ratio';

/** The score of a run that is left out of the ranking for having too few trades. */
export const LEFT_OUT = -Infinity;

/** Higher is better. NaN, which ranks last, for a null objective and for a run that never traded or was ruined. */
export function scoreOf(metrics: Metrics, objective: Objective, minTrades: number): number {
  if (metrics.total_trades < minTrades) return LEFT_OUT;
  const value = metrics[objective];
  return value === null || metrics.total_trades === 0 || metrics.ending_balance === 0
    ? Number.NaN
    : signOf(objective) * value;
}

const MIN_SPAN_BARS = 2;

export function foldsOf(bars: number, { folds, train_spans, anchored }: WalkForwardPlan): Fold[] {
  const spans = folds + train_spans;
  if (bars < spans * MIN_SPAN_BARS) {
    throw invalidInput(`walk_forward cannot cut ${bars} bars into ${spans} spans. Use fewer folds or more bars.`);
  }
  const edge = (span: number) => Math.floor((span * bars) / spans);
  return Array.from({ length: folds }, (_, fold) => {
    const split = edge(fold + train_spans);
    return {
      train: { from: anchored ? 0 : edge(fold), to: split },
      test: { from: split, to: edge(fold + train_spans + 1) },
    };
  });
}

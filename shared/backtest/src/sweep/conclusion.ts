import { counted } from '@marketglass/core/warnings';
import { runBacktest } from '../report/report.ts';
import { fewTradesWarnings } from '../report/warnings.ts';
import { portfolioBenchmark } from '../simulation/benchmark.ts';
import type { Strategy } from '../strategy/strategy.ts';
import { type Grid, neighboursOf, placeOn, valuesAt, valuesByPath } from './grid.ts';
import { findingOf, MIN_CLOSED_TRADES, timingOfWinner, weighLuck } from './luck.ts';
import type { Scored, Search } from './search.ts';
import { LEFT_OUT, type Sweep } from './sweep.ts';
import { walkForward } from './walk-forward.ts';

/** The best combinations, best first. A tie goes to the earlier one, so that the order does not depend on threads. */
function topOf(scores: Float64Array, count: number): number[] {
  const scoreAt = (combination: number) => (Number.isNaN(scores[combination]) ? -Infinity : scores[combination]!);
  const top: number[] = [];
  for (let combination = 0; combination < scores.length; combination++) {
    if (scores[combination] === LEFT_OUT) continue;
    let place = top.length;
    while (place > 0 && scoreAt(combination) > scoreAt(top[place - 1]!)) place--;
    if (place < count) top.splice(place, 0, combination);
    if (top.length > count) top.pop();
  }
  return top;
}

function gridWarnings(strategy: Strategy, grid: Grid, winner: number): string[] {
  return grid.axes.flatMap((axis) => {
    const whyUnused = strategy.whyUnused?.(grid, axis);
    if (whyUnused) return whyUnused;
    const { values } = axis;
    const place = placeOn(axis, winner);
    const isOnEdge = values.length > 2 && typeof values[place] === 'number' && place % (values.length - 1) === 0;
    return isOnEdge
      ? `The best ${axis.path}, ${values[place]}, is at the edge of the grid; better may lie beyond.`
      : [];
  });
}

function peakWarnings({ objective }: Sweep, scores: Float64Array, winner: number, neighbours: number[]): string[] {
  const isFarWorse = (neighbour: number) => !(scores[neighbour]! >= scores[winner]! - Math.abs(scores[winner]!) / 2);
  const ranked = neighbours.filter((neighbour) => scores[neighbour] !== LEFT_OUT);
  if (ranked.filter(isFarWorse).length <= ranked.length / 2) return [];
  return [`Most of the winner's neighbours have a far worse ${objective}. A lone peak is usually luck.`];
}

function whyNoWinner(strategy: Strategy, { grid, objective, minTrades, study }: Sweep): string {
  const tooFew = minTrades > 0 ? `fewer trades than min_trades (${minTrades})` : 'no trade';
  const cause = `No combination can be ranked: each made ${tooFew}, was ruined or has a null ${objective}.`;
  const { signalAnalysis } = runBacktest(strategy, study, valuesAt(grid, 0));
  return signalAnalysis ? `${cause} In the first: ${signalAnalysis}` : cause;
}

function rankingWarnings({ objective, minTrades }: Sweep, scores: Float64Array): string[] {
  const last = scores.reduce((count, score) => count + +Number.isNaN(score), 0);
  const thin = scores.reduce((count, score) => count + +(score === LEFT_OUT), 0);
  const ranksLast = `${counted(last, 'combination')} ranked last, for making no trade, being ruined or having a null ${objective}.`;
  const leftOut = `min_trades left out ${counted(thin, 'combination')} with fewer than ${counted(minTrades, 'trade')}.`;
  return [...(last > 0 ? [ranksLast] : []), ...(thin > 0 ? [leftOut] : [])];
}

type Ranking = ReturnType<typeof rank>;
export type Conclusion = ReturnType<typeof conclude>;

/** Ranks a finished search, and runs its best again in full. */
export function rank({ strategy, sweep, evaluator }: Search, { scores, choices }: Scored, top: number) {
  const { grid } = sweep;
  const { portfolio } = evaluator;
  const rowOf = (combination: number) => {
    const prepared = evaluator.prepare(combination);
    return {
      values: valuesByPath(grid, combination),
      metrics: evaluator.measure(prepared, portfolio.window),
      afterCosts: prepared.afterCosts && evaluator.measure(prepared.afterCosts, portfolio.window),
      readsFuture: prepared.readsFuture?.() ?? false,
      caveats: prepared.caveats?.() ?? [],
    };
  };
  const ranked = topOf(scores, top);
  const best = ranked.map(rowOf);
  // With no winner, the first combination still shows the settings and anchors the picture.
  const winner = ranked[0] ?? 0;
  const values = valuesAt(grid, winner);
  const description = strategy.describe(values, sweep.study);
  const won = Number.isFinite(scores[winner]) ? best[0] : undefined;
  const metrics = won?.afterCosts ?? won?.metrics;
  const neighbours = metrics ? neighboursOf(grid, winner) : [];
  const timing = metrics && !won?.readsFuture ? timingOfWinner(evaluator, winner, metrics) : undefined;
  const whyNoLuck = won?.readsFuture ? 'the winner reads the future' : "the winner's returns do not vary";
  const tested = sweep.folds.length > 0 ? walkForward(sweep, evaluator, choices) : undefined;
  const warnings = metrics
    ? [
        ...(won?.caveats ?? []),
        ...fewTradesWarnings(metrics.closed_trades, 'The winner'),
        ...peakWarnings(sweep, scores, winner, neighbours),
        ...(strategy.winnerWarnings?.(values) ?? []),
        ...gridWarnings(strategy, grid, winner),
        ...rankingWarnings(sweep, scores),
        ...(timing ? [] : [`deflated_sharpe, lucky_sharpe are null: ${whyNoLuck}.`]),
      ]
    : [whyNoWinner(strategy, sweep)];
  return {
    winner,
    description,
    best,
    neighbours: neighbours.map(rowOf),
    benchmark: portfolioBenchmark(portfolio, portfolio.window),
    /** Undefined if there is no winner. */
    evidence: metrics && { metrics, timing, readsFuture: won?.readsFuture ?? false, tries: grid.combinations },
    walkForward: tested,
    warnings: [...warnings, ...(tested?.warnings ?? []), ...description.warnings],
  };
}

/** Says how far a ranking's winner can be trusted, given how alike the tries are. */
export function conclude({ evidence, ...ranking }: Ranking, correlation: number) {
  if (!evidence) return { ...ranking, deflatedSharpe: null, luckySharpe: null, finding: undefined };
  const { metrics, timing, readsFuture, tries } = evidence;
  const luck = timing && weighLuck(timing, tries, correlation);
  const finding = findingOf(luck?.probability ?? 0, metrics, metrics.closed_trades >= MIN_CLOSED_TRADES);
  return {
    ...ranking,
    deflatedSharpe: luck?.probability ?? null,
    luckySharpe: luck?.luckySharpe ?? null,
    finding: readsFuture ? ('reads_future' as const) : finding,
  };
}

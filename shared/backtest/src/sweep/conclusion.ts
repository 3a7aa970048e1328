import { counted } from '@marketglass/core/warnings';
import { finite, type Metrics } from '../metrics.ts';
import { runBacktest } from '../report/report.ts';
import { fewTradesWarnings, unitWarnings } from '../report/warnings.ts';
import { portfolioBenchmark } from '../simulation/benchmark.ts';
import { luckySharpe, momentsOf, probabilityAbove } from './deflated-sharpe.ts';
import { type Grid, indicatorOf, neighboursOf, placeOn, strategyAt, usedIndicators, valuesAt } from './grid.ts';
import { type Board, type Choice, measure, portfolioOf } from './search.ts';
import type { Sweep } from './sweep.ts';
import { walkForward } from './walk-forward.ts';

const SIGNIFICANT = 0.95;

/** Best first, and of equals the earlier, so that the answer does not depend on the threads. */
function topOf(scores: Float64Array, count: number): number[] {
  const scoreAt = (combination: number) => (Number.isNaN(scores[combination]) ? -Infinity : scores[combination]!);
  const top: number[] = [];
  for (let combination = 0; combination < scores.length; combination++) {
    let place = top.length;
    while (place > 0 && scoreAt(combination) > scoreAt(top[place - 1]!)) place--;
    if (place < count) top.splice(place, 0, combination);
    if (top.length > count) top.pop();
  }
  return top;
}

function deflate({ study }: Sweep, { sharpes }: Board, winner: Metrics, equity: Float64Array) {
  const yearly = Math.sqrt(study.periodsPerYear);
  const defined = sharpes.filter((sharpe) => !Number.isNaN(sharpe));
  // One ratio has no spread to measure, so the spread that chance gives a single ratio stands in.
  const variance = defined.length > 1 ? momentsOf(defined).sampleVariance / study.periodsPerYear : 1 / winner.bars;
  const lucky = luckySharpe(sharpes.length, variance);
  const returns = equity.map((value, bar) => value / (equity[bar - 1] ?? study.startingBalance) - 1);
  const track = { ...momentsOf(returns), sharpe: (winner.sharpe_ratio ?? Number.NaN) / yearly, bars: winner.bars };
  return { probability: finite(probabilityAbove(lucky, track)), luckySharpe: lucky * yearly };
}

function gridWarnings(grid: Grid, winner: number): string[] {
  const used = usedIndicators(grid);
  return grid.axes.flatMap((axis) => {
    const indicator = indicatorOf(axis);
    if (indicator !== undefined && !used.has(indicator)) return `No condition reads the indicator of ${axis.path}.`;
    const { values } = axis;
    const place = placeOn(axis, winner);
    const isOnEdge = values.length > 2 && typeof values[place] === 'number' && place % (values.length - 1) === 0;
    return isOnEdge
      ? `The best ${axis.path}, ${values[place]}, is at the edge of the grid; better may lie beyond.`
      : [];
  });
}

/** Over overlapping ranges, the average called fast can come out the slower, which turns the strategy's rules around. */
function swapWarnings(grid: Grid, winner: number): string[] {
  const [before, after] = [grid.base.indicators, strategyAt(grid, winner).indicators];
  const gap = (list: typeof before, a: number, b: number) =>
    (list[a]!.params.period ?? 0) - (list[b]!.params.period ?? 0);
  return before.flatMap((one, a) =>
    before.flatMap((other, b) =>
      one.name === other.name && gap(before, a, b) < 0 && gap(after, a, b) > 0
        ? `The winner gives ${one.key} a longer period than ${other.key}, the reverse of the strategy. To rule that out, use ranges that do not overlap.`
        : [],
    ),
  );
}

function peakWarnings({ objective }: Sweep, { scores }: Board, winner: number, neighbours: number[]): string[] {
  const isFarWorse = (neighbour: number) => !(scores[neighbour]! >= scores[winner]! - Math.abs(scores[winner]!) / 2);
  if (neighbours.filter(isFarWorse).length <= neighbours.length / 2) return [];
  return [`Most of the winner's neighbours have a far worse ${objective}. A lone peak is usually luck.`];
}

function whyNoWinner({ grid, objective, study }: Sweep): string {
  const cause = `No combination can be ranked: each made no trade, was ruined or has a null ${objective}.`;
  const { signalAnalysis } = runBacktest(study, strategyAt(grid, 0));
  return signalAnalysis ? `${cause} In the first: ${signalAnalysis}` : cause;
}

export type Conclusion = ReturnType<typeof conclude>;

/** Ranks a finished search and says how far its winner can be trusted. `found` has what each thread's search gave. */
export function conclude(sweep: Sweep, board: Board, found: (Choice | undefined)[][], top: number) {
  const { grid, objective } = sweep;
  const portfolio = portfolioOf(sweep, board);
  const rowOf = (combination: number, equity?: Float64Array) => ({
    values: valuesAt(grid, combination),
    metrics: measure(portfolio, portfolio.prepare(strategyAt(grid, combination)), portfolio.window, equity),
  });
  const ranked = topOf(board.scores, top);
  const equity = new Float64Array(portfolio.timeline.length);
  const best = ranked.map((combination, rank) => rowOf(combination, rank === 0 ? equity : undefined));
  const winner = ranked[0]!;
  const { metrics } = best[0]!;
  const unranked = board.scores.reduce((count, score) => count + +Number.isNaN(score), 0);
  const hasWinner = unranked < grid.combinations;
  const neighbours = hasWinner ? neighboursOf(grid, winner) : [];
  const deflated = hasWinner ? deflate(sweep, board, metrics, equity) : undefined;
  const ranksLast = `${counted(unranked, 'combination')} ranked last, for making no trade, being ruined or having a null ${objective}.`;
  const tested = sweep.folds.length > 0 ? walkForward(sweep, portfolio, found) : undefined;
  const warnings = hasWinner
    ? [
        ...fewTradesWarnings(metrics.closed_trades, 'The winner'),
        ...peakWarnings(sweep, board, winner, neighbours),
        ...swapWarnings(grid, winner),
        ...gridWarnings(grid, winner),
        ...(unranked > 0 ? [ranksLast] : []),
      ]
    : [whyNoWinner(sweep)];
  return {
    winner,
    best,
    neighbours: neighbours.map((neighbour) => rowOf(neighbour)),
    benchmark: portfolioBenchmark(portfolio, portfolio.window),
    deflatedSharpe: deflated?.probability ?? null,
    luckySharpe: deflated?.luckySharpe ?? null,
    significant: (deflated?.probability ?? 0) >= SIGNIFICANT,
    walkForward: tested,
    warnings: [...warnings, ...(tested?.warnings ?? []), ...unitWarnings(strategyAt(grid, winner).settings)],
  };
}

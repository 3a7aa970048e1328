import { annualRatio, finiteOrNull, volatilityOf } from '@marketglass/performance/figures';
import type { Metrics } from '../metrics.ts';
import { newSink } from '../simulation/sink.ts';
import type { Span } from '../simulation/study.ts';
import { chanceBestIsBelow, expectedBest } from './deflated-sharpe.ts';
import type { Evaluator } from './evaluator.ts';
import type { Grid } from './grid.ts';
import { newTrack, TimingMeter } from './timing.ts';

const CONFIDENCE = 0.95;
/** A winner with fewer closed trades is never significant. */
export const MIN_CLOSED_TRADES = 10;

/** How many combinations are run again to see how alike the tries are. */
const SAMPLE_SIZE = 16;
/** To save time, they run on only the last part of a long window. */
const SAMPLE_SHARE = 0.25;
const MIN_SAMPLE_BARS = 5000;
/** A sample can miss the few tries that differ from the rest, so the tries never count as more alike than this. */
const MAX_CORRELATION = 0.8;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Picks combinations by steps of the golden ratio, which never line up with an axis's stride. */
function sampleOf({ combinations }: Grid): number[] {
  if (combinations <= SAMPLE_SIZE) return Array.from({ length: combinations }, (_, combination) => combination);
  const places = Array.from({ length: SAMPLE_SIZE }, (_, at) => ((at + 1) * GOLDEN_RATIO) % 1);
  return [...new Set(places.map((place) => Math.floor(place * combinations)))];
}

/** The mean correlation of every two of the series, from the length of their sum once each has length 1. */
function meanCorrelation(series: Iterable<Float64Array>, length: number): number {
  const sum = new Float64Array(length);
  let count = 0;
  for (const values of series) {
    const size = Math.sqrt(sumOfSquares(values));
    if (!(size > 0)) continue;
    addScaled(sum, values, size);
    count++;
  }
  return count < 2 ? 0 : (sumOfSquares(sum) - count) / (count * (count - 1));
}

function addScaled(sum: Float64Array, values: Float64Array, size: number): void {
  for (let at = 0; at < sum.length; at++) sum[at]! += values[at]! / size;
}

function sumOfSquares(values: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at]! ** 2;
  return sum;
}

/** Gives a function that runs a combination on this span and measures its timing. */
function timingOn(evaluator: Evaluator, span: Span) {
  const { portfolio } = evaluator;
  const meter = new TimingMeter(portfolio, span);
  const { equity } = newTrack(portfolio);
  return (combination: number) => {
    const track = { equity, holdings: [] };
    const sink = newSink(portfolio.study.startingBalance, track);
    const prepared = evaluator.prepare(combination);
    portfolio.run(prepared.afterCosts ?? prepared, span, sink);
    return { returns: sink.returns, ...meter.measure(track) };
  };
}

/** How alike the timing of the grid's tries is, from 0 to `MAX_CORRELATION`. */
export function correlationOfTries(evaluator: Evaluator): number {
  const { portfolio, grid } = evaluator;
  const { to } = portfolio.window;
  const bars = Math.min(to, Math.max(MIN_SAMPLE_BARS, Math.ceil(to * SAMPLE_SHARE)));
  const timingOf = timingOn(evaluator, { from: to - bars, to });
  function* sampledGains() {
    for (const combination of sampleOf(grid)) yield timingOf(combination).gains;
  }
  return Math.min(MAX_CORRELATION, Math.max(0, meanCorrelation(sampledGains(), bars)));
}

export type WinnersTiming = NonNullable<ReturnType<typeof timingOfWinner>>;

/** Undefined if the winner's returns do not vary. */
export function timingOfWinner(evaluator: Evaluator, winner: number, { sharpe_ratio: sharpe }: Metrics) {
  const { study, window, timeline } = evaluator.portfolio;
  const { score, deviation, returns } = timingOn(evaluator, window)(winner);
  if (sharpe === null || !Number.isFinite(score)) return undefined;
  const bars = timeline.length;
  return {
    score,
    sharpe,
    sharpePerScore: annualRatio(deviation / bars, volatilityOf(returns, bars), study.periodsPerYear),
  };
}

/**
 * Weighs the winner's timing against the best that the grid's tries would reach by luck. No try scores above the best
 * of them, so this holds whichever objective chose the winner.
 */
export function weighLuck({ score, sharpe, sharpePerScore }: WinnersTiming, tries: number, correlation: number) {
  return {
    probability: chanceBestIsBelow(score, tries, correlation),
    /** The winner's Sharpe ratio, had its timing earned only what the luckiest try's would. */
    luckySharpe: finiteOrNull(sharpe - (score - expectedBest(tries, 1 - correlation)) * sharpePerScore),
  };
}

/** Why a result is no success, or `passed`. */
export type Finding = 'passed' | 'few_trades' | 'lost_money' | 'luck' | 'reads_future';

export function findingOf(probability: number, { net_profit }: Metrics, hasEnoughTrades: boolean): Finding {
  if (net_profit <= 0) return 'lost_money';
  if (!hasEnoughTrades) return 'few_trades';
  return probability >= CONFIDENCE ? 'passed' : 'luck';
}

import { finiteOrNull } from '@marketglass/performance/figures';
import { type Metrics, metricsOf } from '../metrics.ts';
import { fewTradesWarnings } from '../report/warnings.ts';
import { portfolioBenchmark } from '../simulation/benchmark.ts';
import { newSink } from '../simulation/sink.ts';
import { normalCdf } from './deflated-sharpe.ts';
import type { Evaluator } from './evaluator.ts';
import { valuesByPath } from './grid.ts';
import { findingOf } from './luck.ts';
import type { Choice } from './search.ts';
import type { Sweep } from './sweep.ts';
import { newTrack, TimingMeter } from './timing.ts';

function meanOf(values: (number | null | undefined)[]): number | null {
  const known = values.filter((value) => typeof value === 'number');
  return finiteOrNull(known.reduce((sum, value) => sum + value, 0) / known.length);
}

/** Trades each fold's choice on the span after its training. */
export function walkForward(sweep: Sweep, evaluator: Evaluator, choices: (Choice | undefined)[]) {
  const { grid, study } = sweep;
  const { portfolio } = evaluator;
  const { timeline } = portfolio;
  const track = newTrack(portfolio);
  const joined = newSink(study.startingBalance);
  // The verdict is on this second account, which also bears the costs that a strategy leaves out of its own figures.
  const judged = newSink(study.startingBalance, track);
  let hasOtherCosts = false;
  let readsFuture = false;
  let hasOwnExit = false;
  const timeOf = (bar: number) => timeline[bar] ?? timeline.at(-1)! + study.barMs;
  const folds = sweep.folds.map(({ train, test }, fold) => {
    const times = { trainStart: timeOf(train.from), testStart: timeOf(test.from), testEnd: timeOf(test.to) };
    const choice = choices[fold];
    if (!choice || joined.returns.equity === 0) {
      track.equity.fill(judged.returns.equity, test.from, test.to);
      return { ...times, traded: undefined };
    }
    const prepared = evaluator.prepare(choice.combination);
    const own = newSink(joined.returns.equity);
    portfolio.run(prepared, { ...test, endsFlat: true }, own);
    portfolio.run(prepared, { ...test, endsFlat: true }, joined);
    readsFuture ||= prepared.readsFuture?.() ?? false;
    hasOtherCosts ||= prepared.afterCosts !== undefined;
    if (judged.returns.equity > 0) portfolio.run(prepared.afterCosts ?? prepared, { ...test, endsFlat: true }, judged);
    // The end of a fold closes a trade too, even for a strategy that never sells.
    hasOwnExit ||= evaluator.measure(prepared, test).closed_trades > 0;
    const traded = {
      values: valuesByPath(grid, choice.combination),
      train: evaluator.measure(prepared, train),
      test: metricsOf(own, test.to - test.from, study.periodsPerYear),
    };
    return { ...times, traded };
  });
  const tested = { from: sweep.folds[0]!.test.from, to: timeline.length };
  const { score } = new TimingMeter(portfolio, tested).measure(track);
  const outOfSample = metricsOf(joined, tested.to - tested.from, study.periodsPerYear);
  const afterCosts = metricsOf(judged, tested.to - tested.from, study.periodsPerYear);
  const finding = findingOf(Number.isNaN(score) ? 0 : normalCdf(score), afterCosts, hasOwnExit);
  const trainingMean = (key: keyof Metrics) => meanOf(folds.map(({ traded }) => traded?.train[key]));
  const inSample = {
    sharpe_ratio: trainingMean('sharpe_ratio'),
    annualized_return_pct: trainingMean('annualized_return_pct'),
    max_drawdown_pct: trainingMean('max_drawdown_pct'),
  };
  const idle = folds.filter(({ traded }) => !traded).length;
  return {
    folds,
    outOfSample,
    returnAfterCostsPct: hasOtherCosts ? afterCosts.total_return_pct : undefined,
    inSample,
    benchmark: portfolioBenchmark(portfolio, tested),
    finding: readsFuture ? ('reads_future' as const) : finding,
    warnings: [
      ...(idle > 0
        ? [`${idle} of the folds traded nothing: no combination could be ranked, or the money was gone.`]
        : []),
      ...fewTradesWarnings(outOfSample.closed_trades, 'The walk-forward test'),
    ],
  };
}

import { finite, type Metrics, metricsOf } from '../metrics.ts';
import { fewTradesWarnings } from '../report/warnings.ts';
import { portfolioBenchmark } from '../simulation/benchmark.ts';
import type { Portfolio } from '../simulation/portfolio.ts';
import { newTallies } from '../simulation/tallies.ts';
import { strategyAt, valuesAt } from './grid.ts';
import { type Choice, measure } from './search.ts';
import type { Sweep } from './sweep.ts';

/** How much of the training Sharpe ratio must survive. Half is the customary bar. */
const SURVIVING_SHARE = 0.5;

/** A loss never holds up, however well it compares with the training result. */
export function holdsUp(trainingSharpe: number | null, tested: Pick<Metrics, 'sharpe_ratio' | 'total_return_pct'>) {
  if (trainingSharpe === null || tested.sharpe_ratio === null) return false;
  return trainingSharpe > 0 && tested.total_return_pct > 0 && tested.sharpe_ratio >= SURVIVING_SHARE * trainingSharpe;
}

function meanOf(values: (number | null | undefined)[]): number | null {
  const known = values.filter((value) => typeof value === 'number');
  return finite(known.reduce((sum, value) => sum + value, 0) / known.length);
}

/** Trades each fold's choice on the span after its training. `found` has each thread's choices. */
export function walkForward(sweep: Sweep, portfolio: Portfolio, found: (Choice | undefined)[][]) {
  const { grid, study } = sweep;
  const { timeline } = portfolio;
  const joined = newTallies(study.startingBalance);
  const timeOf = (bar: number) => timeline[bar] ?? timeline.at(-1)! + study.barMs;
  const folds = sweep.folds.map(({ train, test }, fold) => {
    const times = { trainStart: timeOf(train.from), testStart: timeOf(test.from), testEnd: timeOf(test.to) };
    const [choice] = found
      .flatMap((choices) => choices[fold] ?? [])
      .sort((a, b) => b.score - a.score || a.combination - b.combination);
    if (!choice || joined.returns.equity === 0) return { ...times, traded: undefined };
    const prepared = portfolio.prepare(strategyAt(grid, choice.combination));
    const own = newTallies(joined.returns.equity);
    for (const tallies of [own, joined]) portfolio.run(prepared, { ...test, endsFlat: true }, tallies);
    const traded = {
      values: valuesAt(grid, choice.combination),
      train: measure(portfolio, prepared, train),
      test: metricsOf(own, test.to - test.from, study.periodsPerYear),
    };
    return { ...times, traded };
  });
  const firstTested = sweep.folds[0]!.test.from;
  const outOfSample = metricsOf(joined, timeline.length - firstTested, study.periodsPerYear);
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
    inSample,
    benchmark: portfolioBenchmark(portfolio, { from: firstTested, to: timeline.length }),
    holdsUp: holdsUp(inSample.sharpe_ratio, outOfSample),
    warnings: [
      ...(idle > 0
        ? [`${idle} of the folds traded nothing: no combination could be ranked, or the money was gone.`]
        : []),
      ...fewTradesWarnings(outOfSample.closed_trades, 'The walk-forward test'),
    ],
  };
}

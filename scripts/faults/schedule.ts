import { seededRandom } from '@marketglass/core/random';
import { usesSandbox } from './session.ts';
import type { Subject } from './subjects.ts';
import { churnTrial } from './trials/churn.ts';
import { liveTrial } from './trials/live.ts';
import { damageTrial, restartTrial } from './trials/store.ts';
import type { Trial } from './trials/trial.ts';
import { newServerTrial, runningServerTrial } from './trials/venue.ts';

interface Kind {
  name: string;
  /** Its share of a subject's trials. */
  share: number;
  fits(subject: Subject): boolean;
  run(subject: Subject, seed: string): Promise<Trial | undefined>;
}

/** One kind of trial on one subject. */
export interface Series {
  subject: Subject;
  kind: Kind;
  cost: number;
}

const reachesVenue = ({ exchanges }: Subject) => exchanges.length > 0;
const readsOnly = (subject: Subject) => reachesVenue(subject) && !usesSandbox(subject.name);
/** Of QuantConnect, only finished backtests are stored. */
const isStored = ({ label }: Subject) => !label.startsWith('quantconnect') || label.includes('backtest');

const KINDS: Kind[] = [
  { name: 'new server', share: 0.1, fits: reachesVenue, run: (subject, seed) => newServerTrial(subject, seed, {}) },
  { name: 'long-running server', share: 0.8, fits: readsOnly, run: runningServerTrial },
  {
    name: 'signatures checked',
    share: 0.02,
    fits: readsOnly,
    run: (subject, seed) => newServerTrial(subject, seed, { isSimulated: true }),
  },
  {
    name: 'warm server',
    share: 0.04,
    fits: readsOnly,
    run: (subject, seed) => newServerTrial(subject, seed, { isWarm: true }),
  },
  { name: 'restart', share: 0.01, fits: (subject) => readsOnly(subject) && isStored(subject), run: restartTrial },
  {
    name: 'damaged store',
    share: 0.01,
    fits: (subject) => (readsOnly(subject) || subject.needs?.name.endsWith('backtest') === true) && isStored(subject),
    run: damageTrial,
  },
  { name: 'second page', share: 0.2, fits: ({ name }) => name.endsWith('open_orders'), run: churnTrial },
  // This large share of one costly subject makes about 1 in 600 of all trials.
  { name: 'live run', share: 6, fits: ({ label }) => label.endsWith('run_strategy (example)'), run: liveTrial },
];

/** Roughly, in milliseconds. It must not be measured, since a seed must give the same trials on any machine. */
function costOf({ name, exchanges, needs }: Subject): number {
  const characters = exchanges.reduce((total, { body }) => total + body.length, 0);
  const usesThreads = /backtest$|sweep$|screen/.test(name) || needs;
  const extra = usesSandbox(name) ? 1000 : usesThreads ? 30 : 0;
  return 4 + exchanges.length + characters / 8000 + extra;
}

export function seriesOf(subjects: Subject[]): Series[] {
  return subjects.flatMap((subject) =>
    KINDS.filter(({ fits }) => fits(subject)).map((kind) => ({ subject, kind, cost: costOf(subject) })),
  );
}

/**
 * A series is drawn in inverse proportion to its cost raised to `thrift`. A costly call has the most ways to go wrong,
 * so only the first draws, which are all that a short run makes, keep well away from it.
 */
const PHASES = [
  { draws: 150, thrift: 1.25 },
  { draws: Infinity, thrift: 0.7 },
];

/** Every subject's first kind of trial once, and each kind once. After those, series are drawn by weight for ever. */
export function* schedule(series: Series[], seed: string): Generator<Series> {
  const isFirst = (one: Series, key: 'subject' | 'kind') => series.find((other) => other[key] === one[key]) === one;
  yield* series.filter((one) => isFirst(one, 'subject') || isFirst(one, 'kind'));
  const random = seededRandom(`${seed} schedule`);
  for (const { draws, thrift } of PHASES) {
    const weights = series.map(({ kind, cost }) => kind.share / cost ** thrift);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    for (let draw = 0; draw < draws; draw++) {
      let rest = random() * total;
      const drawn = series.find((_, index) => {
        rest -= weights[index] ?? 0;
        return rest < 0;
      });
      if (!drawn) return;
      yield drawn;
    }
  }
}

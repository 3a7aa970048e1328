// Seeded markets and strategies for checking a sweep's verdict, shared by the benchmark and its quick test.
import type { Candle } from '@marketglass/core/bars';
import { seededRandom } from '@marketglass/core/random';
import { HOUR } from '@marketglass/core/time';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { randomWalk, toCsv } from './random-walk.ts';

const VOLATILITY = 0.01;
const START = Date.UTC(2020, 0, 1);

/** Makes one trial's candles from its seed. */
export type MarketMaker = (seed: string, bars: number) => Candle[];

/** Joins bars, each given as its open, high, low and close over the close before it. */
function fromRatios(ratios: number[][]): Candle[] {
  let last = 100;
  return ratios.map((bar, at) => {
    const [open = 0, high = 0, low = 0, close = 0] = bar.map((ratio) => Number((last * ratio).toPrecision(8)));
    last = close;
    return [START + at * HOUR, open, high, low, close, 1];
  });
}

/** Independent returns with this mean: normal, or Student's t with 3 degrees of freedom for fat tails. */
export const drifting =
  (drift: number, tails: 'normal' | 'fat'): MarketMaker =>
  (seed, bars) => {
    const random = seededRandom(seed);
    const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    const shock = tails === 'normal' ? normal : () => normal() / Math.hypot(normal(), normal(), normal());
    const wick = () => (random() * VOLATILITY) / 2;
    return fromRatios(
      Array.from({ length: bars }, () => {
        const close = Math.exp(drift + VOLATILITY * shock());
        return [1, Math.max(1, close) * (1 + wick()), Math.min(1, close) * (1 - wick()), close];
      }),
    );
  };

/** Bars of a real market, each with its own gap and range, drawn in a random order. */
export const shuffled =
  (candles: readonly Candle[]): MarketMaker =>
  (seed, bars) => {
    const random = seededRandom(seed);
    const keyed = candles.slice(1).map((candle, at) => ({
      key: random(),
      ratios: candle.slice(1, 5).map((price) => Number(price) / Number(candles[at]?.[4])),
    }));
    return fromRatios(
      keyed
        .sort((a, b) => a.key - b.key)
        .slice(0, bars)
        .map(({ ratios }) => ratios),
    );
  };

/** A drift that turns around every 150 bars. */
export const trending =
  (drift: number): MarketMaker =>
  (seed, bars) =>
    randomWalk(seed, bars, { volatility: VOLATILITY, drift: (bar) => (Math.floor(bar / 150) % 2 ? -drift : drift) });

export const DIRECTIONS = ['long', 'short', 'both'] as const;
type Direction = (typeof DIRECTIONS)[number];

const when = (indicator: string, operator: string, value: number | string) => ({ indicator, operator, value });

type Condition = ReturnType<typeof when>;

/** A short strategy enters where a long one leaves. */
function trading(direction: Direction, buy: Condition, sell: Condition) {
  const isShort = direction === 'short';
  return { direction, entry_conditions: [isShort ? sell : buy], exit_conditions: [isShort ? buy : sell] };
}

const cross = (name: string, direction: Direction) => ({
  indicators: ['fast', 'slow'].map((key) => ({ name, key })),
  ...trading(direction, when('fast', 'cross_above', 'slow'), when('fast', 'cross_below', 'slow')),
});

export type SweepMaker = (direction: Direction) => RawArguments;

/** Sweeps that follow a trend. Most pay no fee, since a fee makes a false success rarer. */
export const TREND_SWEEPS: SweepMaker[] = [
  (direction) => ({
    strategy_config: { ...cross('sma', direction), fees: 0 },
    grid: { 'fast.period': { from: 4, to: 22, step: 2 }, 'slow.period': { from: 30, to: 120, step: 10 } },
  }),
  (direction) => ({
    strategy_config: cross('ema', direction),
    grid: { 'fast.period': [5, 10, 20], 'slow.period': [30, 60], stop_loss_pct: [0, 4] },
    fill: 'close',
    objective: 'total_return_pct',
  }),
  (direction) => ({
    strategy_config: {
      indicators: [{ name: 'donchian' }],
      ...trading(direction, when('close', 'gt', 'donchian.upper'), when('close', 'lt', 'donchian.lower')),
      fees: 0,
    },
    grid: { 'donchian.period': [10, 20, 30, 40], trailing_stop_pct: [0, 5, 10] },
  }),
];

/** Sweeps that buy a fall, or that are nearly always in the market. */
export const OTHER_SWEEPS: SweepMaker[] = [
  (direction) => ({
    strategy_config: {
      indicators: [{ name: 'rsi' }],
      ...trading(direction, when('rsi', 'lt', 35), when('rsi', 'gt', 65)),
      fees: 0,
    },
    grid: { 'rsi.period': [3, 5, 8, 14, 21], take_profit_pct: [0, 1, 3] },
  }),
  (direction) => ({
    strategy_config: {
      indicators: [{ name: 'roc' }],
      ...trading(direction, when('roc', 'lt', 0), when('roc', 'gt', 0)),
      fees: 0,
    },
    grid: { 'roc.period': [100] },
    fill: 'close',
  }),
  (direction) => ({
    strategy_config: { ...trading(direction, when('close', 'gt', 0), when('close', 'lt', 0)), fees: 0 },
    grid: { take_profit_pct: [0.5, 2, 5], stop_loss_pct: [0, 2, 10] },
  }),
];

interface Trials {
  name: string;
  market: MarketMaker;
  /** Taken in turn. */
  sweeps: readonly SweepMaker[];
  direction: Direction;
  count: number;
  bars: number;
}

type Call = (
  tool: string,
  args: RawArguments,
) => Promise<{ significant: boolean; walk_forward: { holds_up: boolean } }>;

/** How many of the trials were called significant, and how many held up. Each has candles of its own. */
export async function runTrials(call: Call, { name, market, sweeps, direction, count, bars }: Trials) {
  const totals = { significant: 0, holdsUp: 0 };
  for (let trial = 0; trial < count; trial++) {
    const ohlcv_json = toCsv(market(`${name} ${direction} ${trial}`, bars));
    const sweep = sweeps[trial % sweeps.length]?.(direction);
    const result = await call('run_parameter_sweep', { ...sweep, ohlcv_json, top: 1, walk_forward: {} });
    totals.significant += +result.significant;
    totals.holdsUp += +result.walk_forward.holds_up;
  }
  return totals;
}

// A kind of strategy that shares no code with the JSON rules, run by the same reports, sweeps and verdicts.
import { runBacktest } from '@marketglass/backtest/report/report';
import { closeOf } from '@marketglass/backtest/simulation/moment';
import { conclude, rank } from '@marketglass/backtest/sweep/conclusion';
import { correlationOfTries } from '@marketglass/backtest/sweep/luck';
import { needsOfGrid, readGrid } from '@marketglass/backtest/sweep/read-grid';
import { Search } from '@marketglass/backtest/sweep/search';
import { foldsOf } from '@marketglass/backtest/sweep/sweep';
import { toBars } from '@marketglass/core/bars';
import { invalidInput } from '@marketglass/core/errors';
import { DAY } from '@marketglass/core/time';
import { timeframeOf } from '@marketglass/core/timeframe';
import { randomWalk } from '@marketglass/testing/random-walk';
import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { backtestOutput, presentBacktest } from '../../src/backtest/results/backtest-result.ts';
import { presentSweep, sweepOutput } from '../../src/backtest/results/sweep-result.ts';

/** Holds through one day of each week, from the close before it, with all the equity and no costs. */
function compileWeekday(source) {
  function trade({ time, close }, day, market, leg, { returns, trades, journal }) {
    for (let bar = leg.from; bar < leg.to; bar++) {
      const before = returns.equity;
      const isHeld = bar > leg.from && new Date(time[bar]).getUTCDay() === day;
      if (isHeld) {
        const entryPrice = close[bar - 1];
        const quantity = before / entryPrice;
        returns.addPosition(close, bar, bar + 1, 0, quantity);
        const pnl = returns.equity - before;
        trades.opened++;
        trades.barsHeld++;
        trades.addClosed(pnl);
        const fills = { entryTime: time[bar - 1], entryPrice, exitTime: time[bar], exitPrice: close[bar] };
        journal.trades?.push({ market, quantity, ...fills, pnl, reason: 'signal' });
        journal.holdings?.push({ market, quantity, entered: closeOf(bar - 1), left: closeOf(bar) });
      }
      if (journal.equity) journal.equity[bar] = returns.equity;
    }
  }
  return {
    parameter: () => ({
      id: 'day',
      isCostly: false,
      check(day) {
        if (!(day >= 0 && day <= 6)) throw invalidInput('Give a day from 0 to 6.');
      },
    }),
    needs: () => ({ columns: ['close'], warmUpBars: 0 }),
    describe: () => ({
      name: 'weekday',
      direction: 'long',
      fillRule: 'At the close.',
      fees: 0,
      slippage: 0,
      warnings: [],
    }),
    load: (study) => ({
      prepare: ({ day = source.day }) => ({
        run: (market, leg, sink) => trade(study.markets[market].bars, day, market, leg, sink),
        explain: () => ({ whyNoTrades: 'That day never came.', idleWarnings: [], warnings: [], tables: {} }),
      }),
    }),
  };
}

const MONDAY = Date.UTC(2024, 0, 1);
const strategy = compileWeekday({ day: 2 });

/** Daily bars from a Monday on, one list of closes for each market. */
function studyOf(...closeLists) {
  const markets = closeLists.map((closes, at) => {
    const candles = closes.map((close, bar) => {
      const open = closes[bar - 1] ?? close;
      return [MONDAY + bar * DAY, open, Math.max(open, close), Math.min(open, close), close, 1];
    });
    return { symbol: `M${at}`, bars: toBars(candles), first: 0, funding: [], gaps: [] };
  });
  return {
    study: { markets, barMs: DAY, fill: 'close', startingBalance: 1000, periodsPerYear: 365, wholeShares: false },
    history: { markets, timeframe: timeframeOf(DAY), source: 'a test', warnings: [] },
    timeline: markets[0].bars.time,
  };
}

const backtest = (loaded, values) =>
  backtestOutput.parse(presentBacktest(runBacktest(strategy, loaded.study, values), loaded, {}));

function sweep(loaded) {
  const grid = readGrid({ Day: { from: 0, to: 6 } }, strategy);
  const folds = foldsOf(loaded.timeline.length, { folds: 3, train_spans: 2, anchored: false });
  // The copy proves that a sweep holds no closure, and so could be sent to a thread.
  const plan = structuredClone({ study: loaded.study, grid, objective: 'sharpe_ratio', minTrades: 0, folds });
  const search = new Search(strategy, plan);
  const conclusion = conclude(
    rank(search, search.score(0, grid.combinations), 7),
    correlationOfTries(search.evaluator),
  );
  return sweepOutput.parse(presentSweep(conclusion, plan, loaded, {}));
}

/** A random walk of 100 weeks, in which every Wednesday gains `gain` more. */
function walkWith(gain) {
  const candles = randomWalk('weekday', 700);
  return studyOf(candles.map((candle, bar) => candle[4] * (1 + gain) ** Math.floor((bar + 5) / 7)));
}

// The first Tuesday gains 25%, and the second loses 10%.
const TWO_TUESDAYS = [100, 125, 90, 90, 90, 90, 90, 200, 180];

test('its backtest has the figures and trades worked by hand', () => {
  const result = backtest(studyOf(TWO_TUESDAYS));
  expect(result).toMatchObject({
    strategy_name: 'weekday',
    ending_balance: 1125,
    max_drawdown_pct: 10,
    profit_factor: 2,
    benchmark_return_pct: 80,
    assumptions: { fill_rule: 'At the close.', fees: 0 },
  });
  expect(records(result.trades)).toMatchObject([
    { entry_time: '2024-01-01T00:00:00Z', quantity: 10, pnl: 250 },
    { entry_time: '2024-01-08T00:00:00Z', quantity: 6.25, pnl: -125 },
  ]);
});

test('several markets share its balance', () => {
  const result = backtest(studyOf(TWO_TUESDAYS, Array(9).fill(50)));
  expect(result).toMatchObject({ ending_balance: 1062.5, total_trades: 4 });
});

test('it gives its own reason for making no trade', () => {
  expect(backtest(studyOf([1, 2, 3]), { day: 5 }).signal_analysis).toBe('That day never came.');
});

test('it decides which values a grid may hold, and what the grid needs', () => {
  expect(() => readGrid({ day: [1, 7] }, strategy)).toThrow(/grid "day".*from 0 to 6/);
  expect(needsOfGrid(strategy, readGrid({ day: [1, 2] }, strategy))).toEqual({ columns: ['close'], warmUpBars: 0 });
});

test('a sweep finds a planted day, which holds up out of sample, and each row equals its backtest', () => {
  const loaded = walkWith(0.02);
  const result = sweep(loaded);
  const rows = records(result.best);
  expect([rows.length, rows[0].Day]).toEqual([7, 3]);
  for (const { Day: day, ...figures } of rows) expect(backtest(loaded, { day })).toMatchObject(figures);
  expect(records(result.walk_forward.folds).map(({ Day }) => Day)).toEqual([3, 3, 3]);
  expect(result).toMatchObject({ significant: true, walk_forward: { holds_up: true, total_trades: 60 } });
  expect(result.verdict).toMatch(/^The winner is significant.*the result held up/);
});

test('with no planted day, the verdict is luck', () => {
  const result = sweep(walkWith(0));
  expect(result).toMatchObject({ significant: false, walk_forward: { holds_up: false } });
  expect(result.verdict).toMatch(/^The winner is not significant/);
});

import type { Formula, FormulaValue } from '@marketglass/backtest/pine/formulas';
import type { Market as Chart } from '@marketglass/backtest/simulation/study';
import { toBars } from '@marketglass/core/bars';
import { currentScope } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import type { Timeframe } from '@marketglass/core/timeframe';
import { Grid } from '@marketglass/markets/candles/grid';
import type { Candles } from '@marketglass/markets/model/candles';
import type { Market } from '@marketglass/markets/model/market';
import { readPoolOf } from '../backtest/threads/pool.ts';
import { fetchFeeds, type LoadedFeed } from '../pine/feeds.ts';
import { listedTerms, timezoneOf } from '../pine/terms.ts';
import { volumeAssumptions } from '../volumes.ts';
import { batched } from './batches.ts';
import { Skip, skipIfBehind } from './survey.ts';

/** The formulas' values on one market's last closed bar. */
export interface Evaluation {
  market: Market;
  label: string;
  close: number;
  values: FormulaValue[];
  bars: number;
  /** Whether it has fewer bars than the warm-up asks for. */
  isYoung: boolean;
  /** Whether bars are missing between those that it has. */
  hasHoles: boolean;
  assumptions: Record<string, string> | undefined;
  asOf: number;
}

interface Setting {
  source: Candles;
  exchange: string;
  timeframe: Timeframe;
  runtime: Runtime;
}

/** Compiles the formulas on a thread, which refuses a faulty one. They then run as `get_indicators` runs a script. */
export async function openEvaluator(formulas: Formula[], { source, exchange, timeframe, runtime }: Setting) {
  const pool = readPoolOf(runtime);
  const { signal } = currentScope();
  const needs = await pool.run('formulaNeeds', [formulas, timeframe.ms], signal);
  const valuesOn = batched(
    async (charts: Chart[]) => await pool.run('runFormulas', [formulas, charts, timeframe.ms], signal),
  );
  const grid = new Grid(timeframe, source.calendar);
  const timezone = timezoneOf(source);
  const wanted = needs.warmUpBars + 1;

  return async function evaluate(listed: Market, label: string, end: number): Promise<Evaluation | Skip> {
    const series = await source.candles(listed, { timeframe, start: grid.back(end, wanted), end });
    const behind = skipIfBehind(label, series, grid, end);
    if (behind) return behind;
    const bars = toBars(series.candles);
    const assumptions = volumeAssumptions(needs.columns, [{ symbol: label, bars }], series.assumptions);
    const first = bars.time.length - 1;
    const terms = listedTerms(listed, exchange, timezone, bars);
    let feeds: LoadedFeed[] = [];
    if (needs.hasFeeds) {
      const requests = await pool.run('formulaFeeds', [formulas, terms, timeframe.ms], signal);
      feeds = await fetchFeeds(requests, { source, listed, exchange, timezone, start: grid.back(end, 1), end });
      const late = feeds.find((feed) => feed.gaps.length > 0 || (feed.bars.time.at(-1) ?? 0) + 2 * feed.barMs <= end);
      if (late) return new Skip(label, 'stale', `request.security lacks the latest bars of ${late.name}.`);
    }
    const values = await valuesOn({ symbol: listed.symbol, bars, first, funding: [], isFetched: true, terms, feeds });
    if (!Array.isArray(values)) throw new CodedError(values.code, values.message);
    return {
      market: listed,
      label,
      close: bars.close[first] ?? Number.NaN,
      values,
      bars: bars.time.length,
      isYoung: bars.time.length < wanted,
      hasHoles:
        series.gaps.some((gap) => gap.start > (bars.time[0] ?? 0)) || feeds.some(({ warnings }) => warnings.length > 0),
      assumptions,
      asOf: series.asOf,
    };
  };
}

import type { PineScript } from '@marketglass/backtest/pine/source';
import type { Needs } from '@marketglass/backtest/strategy/strategy';
import type { Bars } from '@marketglass/core/bars';
import { CodedError } from '@marketglass/core/errors';
import type { Timeframe } from '@marketglass/core/timeframe';
import { Grid } from '@marketglass/markets/candles/grid';
import type { Candles } from '@marketglass/markets/model/candles';
import type { Market } from '@marketglass/markets/model/market';
import type { Row } from '@marketglass/toolkit/table';
import type { ToolContext } from '@marketglass/toolkit/tool';
import { readPoolOf } from '../backtest/threads/pool.ts';
import { fetchFeeds } from './feeds.ts';
import { listedTerms, timezoneOf } from './terms.ts';

interface Chart {
  source: Candles;
  exchange: string;
  listed: Market;
  timeframe: Timeframe;
  bars: Bars;
  /** The first bar whose values are wanted. */
  first: number;
}

/** One series, from the chart's first wanted bar on. */
export interface Line {
  name: string;
  values: Float64Array;
}

/** What `get_indicators` computes: built-in indicators, or a script. */
export interface Calculator extends Needs {
  compute(chart: Chart): Promise<{ lines: Line[]; logs: Row[]; isWhole: boolean; warnings: string[] }>;
}

/** Compiles an `indicator()` script on a thread. The answer says what it needs, and runs it once that is fetched. */
export async function openIndicator(
  script: PineScript,
  { runtime, signal, mayExecute }: ToolContext<unknown>,
): Promise<Calculator> {
  if (!mayExecute) {
    const reason = 'Running a script needs the execute risk class, and this server or your token allows only read';
    throw new CodedError(
      'policy_denied',
      `pine is refused. ${reason}. Use indicators, or ask whoever runs this server.`,
    );
  }
  const pool = readPoolOf(runtime);
  return {
    ...(await pool.run('indicatorNeeds', [script], signal)),
    async compute({ source, exchange, listed, timeframe, bars, first }) {
      const timezone = timezoneOf(source);
      const terms = listedTerms(listed, exchange, timezone, bars);
      const requests = await pool.run('indicatorFeeds', [script, terms, timeframe.ms], signal);
      const start = bars.time[first] ?? 0;
      const end = new Grid(timeframe, source.calendar).floor(bars.time.at(-1) ?? 0, 1);
      const feeds = await fetchFeeds(requests, { source, listed, exchange, timezone, start, end });
      const market = { symbol: listed.symbol, bars, first, funding: [], isFetched: true, terms, feeds };
      const { lines, logs, warnings } = await pool.run('runIndicator', [script, market, timeframe.ms], signal);
      const isWhole = feeds.every(({ gaps }) => gaps.length === 0);
      return { lines, logs, isWhole, warnings: [...feeds.flatMap((feed) => feed.warnings), ...warnings] };
    },
  };
}

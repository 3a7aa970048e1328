import { CodedError, invalidInput } from '@marketglass/core/errors';
import { DAY, isoTime } from '@marketglass/core/time';
import { counted } from '@marketglass/core/warnings';
import { Grid } from '@marketglass/markets/candles/grid';
import type { Candles } from '@marketglass/markets/model/candles';
import type { Market } from '@marketglass/markets/model/market';
import { type Cell, type Table, toTable } from '@marketglass/toolkit/table';
import type { ToolContext } from '@marketglass/toolkit/tool';
import type { z } from 'zod';
import { periodStart } from '../period.ts';
import type { CorrelationsRequest, correlationsOutput } from './arguments.ts';
import { aboutMarkets, presentSkipped } from './report.ts';
import { compare, MIN_RETURNS, returnsOn } from './returns.ts';
import { findEach, Skip, skipIfBehind, survey } from './survey.ts';

const MAX_RETURNS = 10_000;
const YEAR = 365 * DAY;

interface Reading {
  market: Market;
  label: string;
  returns: Float64Array;
  count: number;
  asOf: number;
}

const rounded = (value: number | null) => (value === null ? null : Number(value.toFixed(6)));

function barsIn({ period, timeframe }: CorrelationsRequest, end: number, now: number): number {
  const bars = Math.max(0, Math.floor((end - periodStart(period, end, now)) / timeframe.ms));
  const span = `The period holds ${counted(bars, `${timeframe.name} bar`)}`;
  if (bars < MIN_RETURNS) throw invalidInput(`${span}, and ${MIN_RETURNS} are needed. Use a shorter timeframe.`);
  if (bars <= MAX_RETURNS) return bars;
  throw new CodedError('limit_exceeded', `${span}, and the limit is ${MAX_RETURNS}. Use a longer timeframe.`);
}

/** Correlations of close-to-close returns over the latest closed bars, with volatility and beta to the first symbol. */
export async function readCorrelations(
  source: Candles,
  request: CorrelationsRequest,
  context: ToolContext<unknown>,
): Promise<z.input<typeof correlationsOutput>> {
  const { timeframe } = request;
  const grid = new Grid(timeframe, source.calendar);
  const now = source.now();
  const end = grid.firstUnclosed(now);
  const bars = barsIn(request, end, now);
  const markets = await findEach(source, request.symbols, request.market);
  if (markets.length < 2) throw invalidInput('The symbols all mean the same market. Give two or more markets.');
  // The first return needs the close before the period.
  const start = grid.back(end, bars + 1);
  const opens = [...grid.opens(start, end)];
  const { readings, skipped } = await survey<Reading>(markets, context, async (market, label) => {
    const series = await source.candles(market, { timeframe, start, end });
    const behind = skipIfBehind(label, series, grid, end);
    if (behind) return behind;
    const returns = returnsOn(opens, series.candles);
    const count = returns.filter(Number.isFinite).length;
    if (count >= MIN_RETURNS) return { market, label, returns, count, asOf: series.asOf };
    return new Skip(label, 'short_history', `It has ${counted(count, 'return')}, and ${MIN_RETURNS} are needed.`);
  });

  const pairs = readings.map((own) => readings.map((other) => compare(own.returns, other.returns)));
  const labels = readings.map(({ label }) => label);
  const matrixOf = (cellOf: (pair: ReturnType<typeof compare>) => Cell): Table => ({
    columns: readings.length > 0 ? ['symbol', ...labels] : [],
    rows: pairs.map((row, index) => [labels[index] ?? null, ...row.map(cellOf)]),
  });
  const hasBenchmark = readings[0]?.market === markets[0];
  const rows = readings.map(({ market, label, count }, index) => ({
    symbol: label,
    market: market.market,
    returns: count,
    volatility_pct: rounded(100 * (pairs[index]?.[index]?.deviation ?? 0) * Math.sqrt(YEAR / timeframe.ms)),
    beta: hasBenchmark ? rounded(pairs[index]?.[0]?.beta ?? null) : null,
  }));
  const partial = readings.filter(({ count }) => count < bars).map(({ label }) => label);
  const undefinedFor = labels.filter((_, index) => pairs[index]?.some(({ correlation }) => correlation === null));
  const left = presentSkipped(skipped, markets.length);
  return {
    timeframe: timeframe.name,
    start: isoTime(grid.back(end, bars)),
    end: isoTime(end),
    correlations: matrixOf(({ correlation }) => rounded(correlation)),
    shared_returns: matrixOf(({ shared }) => shared),
    markets: toTable(rows),
    skipped: left.table,
    complete: skipped.length === 0 && partial.length === 0,
    warnings: [
      ...left.warnings,
      ...(hasBenchmark ? [] : ['There is no beta, since the first symbol was skipped.']),
      ...aboutMarkets(`With fewer than the period's ${bars} returns, so compared on those they have`, partial),
      ...aboutMarkets('Some correlations are null, as a price never moved or a pair shares too few bars', undefinedFor),
    ],
    as_of: isoTime(Math.min(now, ...readings.map(({ asOf }) => asOf))),
  };
}

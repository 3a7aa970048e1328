import { computeIndicator, fieldsOf, warmUpBars } from '@marketglass/backtest/indicators/indicator';
import { strategyConfigSchema } from '@marketglass/backtest/rules/config';
import { readIndicators } from '@marketglass/backtest/rules/rules';
import { toBars } from '@marketglass/core/bars';
import { CodedError } from '@marketglass/core/errors';
import { isoTime } from '@marketglass/core/time';
import { Grid } from '@marketglass/markets/candles/grid';
import type { Candles } from '@marketglass/markets/model/candles';
import { nameField, timeField, timeframeField } from '@marketglass/toolkit/fields';
import { fromJsonText } from '@marketglass/toolkit/forgiving-input';
import { trustOutput } from '@marketglass/toolkit/paging';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { marketField } from './market-fields.ts';
import { volumeAssumptions } from './volumes.ts';

const DEFAULT_INDICATORS = ['rsi', 'macd', 'bollinger', 'atr', 'ema', 'adx'].map((name) => ({ name }));

/** A bare name stands for the indicator with its default parameters. */
export function translateIndicators({ indicators, ...rest }: RawArguments): RawArguments {
  const given = fromJsonText(indicators, 'indicators');
  const list = typeof given === 'string' ? given.split(',') : given;
  const named = Array.isArray(list) ? list.map((item) => (typeof item === 'string' ? { name: item } : item)) : list;
  return { ...rest, indicators: named };
}

const cellOf = (value = Number.NaN) => (Number.isFinite(value) ? Number(value.toPrecision(10)) : null);

export const indicatorsInput = {
  symbol: nameField,
  timeframe: timeframeField,
  indicators: strategyConfigSchema.shape.indicators,
  count: z.int().min(1).max(100).default(1),
  end: timeField().optional(),
  market: marketField,
};

export const indicatorsOutput = z.object({
  symbol: z.string(),
  market: z.string(),
  timeframe: z.string(),
  values: tableSchema,
  assumptions: z.record(z.string(), z.string()).optional(),
  ...trustOutput,
});

export type IndicatorsRequest = z.output<z.ZodObject<typeof indicatorsInput>>;

/** The latest values of the backtest's indicators, from the backtest's own code. */
export async function readIndicatorValues(
  candles: Candles,
  { symbol, timeframe, count, ...args }: IndicatorsRequest,
): Promise<z.input<typeof indicatorsOutput>> {
  const indicators = readIndicators(args.indicators?.length ? args.indicators : DEFAULT_INDICATORS, 'indicators');
  const market = await candles.findMarket(symbol, args.market);
  const grid = new Grid(timeframe, candles.calendar);
  const now = candles.now();
  const end = Math.min(grid.ceil(args.end ?? now), grid.firstUnclosed(now));
  const wanted = count + Math.max(...indicators.map(warmUpBars));
  const readBack = (from: number) => candles.candles(market, { timeframe, start: grid.back(from, wanted), end });
  const latest = await readBack(end);
  const series = latest.endsAt === undefined ? latest : await readBack(latest.endsAt);
  if (series.candles.length === 0) {
    throw new CodedError('not_found', `${market.symbol} has no closed ${timeframe.name} bars before ${isoTime(end)}.`);
  }
  const bars = toBars(series.candles);
  const sources = indicators.map((indicator) => indicator.source);
  const assumptions = volumeAssumptions(sources, [{ symbol: market.symbol, bars }], series.assumptions);
  const lines = indicators.flatMap((indicator) => {
    const fields = fieldsOf(indicator);
    return computeIndicator(indicator, bars).map((values, index) => ({
      name: fields.length > 1 ? `${indicator.key}.${fields[index]}` : indicator.key,
      values,
    }));
  });
  const first = Math.max(0, series.candles.length - count);
  const rows = series.candles.slice(first).map(([time, , , , close], offset) => ({
    ...Object.fromEntries(lines.map(({ name, values }) => [name, cellOf(values[first + offset])])),
    time: isoTime(time),
    close,
  }));
  const early = `There are only ${series.candles.length} of the ${wanted} bars that settle these values`;
  const isEarly = series.candles.length < wanted;
  return {
    symbol: market.symbol,
    market: market.market,
    timeframe: timeframe.name,
    values: toTable(rows.map(({ time, close, ...values }) => ({ time, close, ...values }))),
    assumptions,
    complete: series.complete,
    warnings: [...series.warnings, ...(isEarly ? [`${early}, so some may be missing or differ from a chart's.`] : [])],
    as_of: isoTime(series.asOf),
  };
}

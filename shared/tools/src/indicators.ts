import { computeIndicator, fieldsOf, warmUpBars } from '@marketglass/backtest/indicators/indicator';
import { strategyConfigSchema } from '@marketglass/backtest/rules/config';
import { readIndicators } from '@marketglass/backtest/rules/rules';
import { type Candle, toBars } from '@marketglass/core/bars';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { isoTime } from '@marketglass/core/time';
import { Grid } from '@marketglass/markets/candles/grid';
import type { Candles } from '@marketglass/markets/model/candles';
import { nameField, timeField, timeframeField } from '@marketglass/toolkit/fields';
import { fromJsonText } from '@marketglass/toolkit/forgiving-input';
import { trustOutput } from '@marketglass/toolkit/paging';
import { type Table, tableSchema, toTable } from '@marketglass/toolkit/table';
import type { RawArguments, ToolContext } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { marketField } from './market-fields.ts';
import { inputsField } from './pine/fields.ts';
import { type Calculator, type Line, openIndicator } from './pine/indicator-values.ts';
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
  pine: z.string().optional(),
  inputs: inputsField.optional(),
  count: z.int().min(1).max(100).default(1),
  end: timeField().optional(),
  market: marketField,
};

export const indicatorsOutput = z.object({
  symbol: z.string(),
  market: z.string(),
  timeframe: z.string(),
  values: tableSchema,
  logs: tableSchema.optional(),
  assumptions: z.record(z.string(), z.string()).optional(),
  ...trustOutput,
});

export type IndicatorsRequest = z.output<z.ZodObject<typeof indicatorsInput>>;

function indicatorTable(candles: Candle[], lines: Line[]): Table {
  const rows = candles.map(([time, , , , close], bar) => ({
    ...Object.fromEntries(lines.map(({ name, values }) => [name, cellOf(values[bar])])),
    time: isoTime(time),
    close,
  }));
  return toTable(rows.map(({ time, close, ...values }) => ({ time, close, ...values })));
}

/** A plot keeps its column and its place even if it has no value on these bars, or a number for a title. */
const plotTable = (candles: Candle[], lines: Line[]): Table => ({
  columns: ['time', 'close', ...lines.map(({ name }) => name)],
  rows: candles.map(([time, , , , close], bar) => [
    isoTime(time),
    close,
    ...lines.map(({ values }) => cellOf(values[bar])),
  ]),
});

function calculatorOf(given: IndicatorsRequest['indicators']): Calculator {
  const indicators = readIndicators(given?.length ? given : DEFAULT_INDICATORS, 'indicators');
  return {
    columns: indicators.map(({ source }) => source),
    warmUpBars: Math.max(...indicators.map(warmUpBars)),
    async compute({ bars, first }) {
      const lines = indicators.flatMap((indicator) => {
        const fields = fieldsOf(indicator);
        return computeIndicator(indicator, bars).map((values, index) => ({
          name: fields.length > 1 ? `${indicator.key}.${fields[index]}` : indicator.key,
          values: values.subarray(first),
        }));
      });
      return { lines, logs: [], isWhole: true, warnings: [] };
    },
  };
}

/** The latest values of the backtest's indicators, from the backtest's own code, or of a script's plots. */
export async function readIndicatorValues(
  exchange: string,
  candles: Candles,
  { symbol, timeframe, count, indicators, pine, inputs, ...args }: IndicatorsRequest,
  context: ToolContext<unknown>,
): Promise<z.input<typeof indicatorsOutput>> {
  if (pine !== undefined && indicators?.length) throw invalidInput('Give indicators or pine, not both.');
  if (pine === undefined && inputs !== undefined) throw invalidInput('inputs goes with pine.');
  const calculator =
    pine === undefined ? calculatorOf(indicators) : await openIndicator({ text: pine, inputs: inputs ?? {} }, context);
  const market = await candles.findMarket(symbol, args.market);
  const grid = new Grid(timeframe, candles.calendar);
  const now = candles.now();
  const end = Math.min(grid.ceil(args.end ?? now), grid.firstUnclosed(now));
  const wanted = count + calculator.warmUpBars;
  const readBack = (from: number) => candles.candles(market, { timeframe, start: grid.back(from, wanted), end });
  const latest = await readBack(end);
  const series = latest.endsAt === undefined ? latest : await readBack(latest.endsAt);
  if (series.candles.length === 0) {
    throw new CodedError('not_found', `${market.symbol} has no closed ${timeframe.name} bars before ${isoTime(end)}.`);
  }
  const bars = toBars(series.candles);
  const assumptions = volumeAssumptions(calculator.columns, [{ symbol: market.symbol, bars }], series.assumptions);
  const first = Math.max(0, series.candles.length - count);
  const computed = await calculator.compute({ source: candles, exchange, listed: market, timeframe, bars, first });
  const { lines, logs } = computed;
  const shown = series.candles.slice(first);
  const values = pine === undefined ? indicatorTable(shown, lines) : plotTable(shown, lines);
  const early = `There are only ${series.candles.length} of the ${wanted} bars that settle these values`;
  const isEarly = series.candles.length < wanted;
  return {
    symbol: market.symbol,
    market: market.market,
    timeframe: timeframe.name,
    values,
    logs: logs.length > 0 ? toTable(logs) : undefined,
    assumptions,
    complete: series.complete && computed.isWhole,
    warnings: [
      ...series.warnings,
      ...(isEarly ? [`${early}, so some may be missing or differ from a chart's.`] : []),
      ...computed.warnings,
    ],
    as_of: isoTime(series.asOf),
  };
}

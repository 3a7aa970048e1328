import { fractionField, strategyConfigSchema } from '@marketglass/backtest/rules/config';
import { checked } from '@marketglass/core/checked';
import { isRecord } from '@marketglass/core/collections';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { DAY, parseTime } from '@marketglass/core/time';
import { nameField, timeField } from '@marketglass/toolkit/fields';
import { fromJsonText, withSnakeCaseNames } from '@marketglass/toolkit/forgiving-input';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { periodField } from '../period.ts';
import { inputsField, timezoneField } from '../pine/fields.ts';
import type { Split } from './data/splits.ts';
import type { BacktestOptions } from './options.ts';

const positive = z.number().refine((value) => value > 0 && value <= 1e15, 'Give a number above 0 and at most 1e15.');

const MAX_SPLITS = 100;

function readSplits(ratios: Record<string, number>): Split[] {
  const entries = Object.entries(ratios);
  if (entries.length > MAX_SPLITS) throw invalidInput(`Give at most ${MAX_SPLITS} splits.`);
  const splits = entries.map(([text, ratio]) => {
    const date = parseTime(text);
    if (date % DAY !== 0) throw invalidInput(`${quote(text, 40)} is not a date alone. Write it like 2020-08-31.`);
    if (ratio >= 0.001 && ratio <= 1000) return { date, ratio };
    throw invalidInput('Give a ratio from 0.001 to 1000: 4 for a 4-for-1 split, and 0.1 for 1-for-10.');
  });
  if (new Set(splits.map(({ date }) => date)).size < splits.length)
    throw invalidInput('A date is there twice. Keep one.');
  return splits;
}

/** How to treat splits and dividends. */
export const adjustInput = {
  adjust: z.boolean().optional().describe('false: prices as written'),
  splits: z.record(z.string(), z.number()).transform(checked(readSplits)).optional().describe('{"2020-08-31": 4}'),
};

/** A longer list would take too much of the model's context. */
const MAX_NAMED_EXCHANGES = 10;

export const DEFAULT_BALANCE = 100_000;

/** The chart and the settings of a script. `strategy_config` holds its own. */
const pineSettings = {
  symbol: nameField.optional(),
  timeframe: nameField.optional(),
  inputs: inputsField.optional().describe('By title or variable name'),
  tick_size: positive.optional(),
  lot_size: z
    .number()
    .refine((value) => value >= 0 && value <= 1e15, 'Give a number from 0 to 1e15.')
    .optional(),
  timezone: timezoneField.optional(),
  fees: fractionField.optional(),
  slippage: fractionField.optional(),
};

export const PINE_ONLY = Object.keys(pineSettings) as (keyof typeof pineSettings)[];

/** The arguments that a backtest and a sweep share. */
export function studyInput({ exchanges: offered, zoneMinutes }: BacktestOptions) {
  const ids = offered.map((id, place) => (place === 0 ? `${id} (default)` : id));
  const exchanges = ids.length > MAX_NAMED_EXCHANGES ? [ids[0], 'or any that offers candles'] : ids;
  return {
    strategy_config: strategyConfigSchema.optional(),
    pine: z.string().optional().describe('Pine v5/v6 strategy, in place of strategy_config'),
    pine_file: z.string().optional(),
    ...pineSettings,
    exchange: nameField.optional().describe(exchanges.join(', ')),
    period: periodField(zoneMinutes).optional().describe('30d, 6m (default), 1y, ytd'),
    start: timeField({ zoneMinutes }).optional(),
    end: timeField({ zoneMinutes }).optional().describe('Exclusive'),
    ohlcv_json: z.string().optional().describe('Candles as JSON or CSV, in place of a fetch'),
    ohlcv_file: z.string().optional(),
    ...adjustInput,
    fill: z.enum(['next_open', 'close']).default('next_open'),
    funding: z.boolean().optional().describe('Charged on fetched perpetuals unless false'),
    starting_balance: positive.optional().describe(`Default: the script's, or ${DEFAULT_BALANCE}`),
    periods_per_year: positive.optional(),
    generate_chart: z.boolean().optional(),
  };
}

export type StudyArguments = z.output<z.ZodObject<ReturnType<typeof studyInput>>>;

/** The symbols and the timeframe that a call names, and what it calls them. */
export function chartOf({ strategy_config: config, symbol, timeframe }: StudyArguments) {
  if (!config) return { symbols: symbol ? [symbol] : [], timeframe, symbolsName: 'symbol', timeframeName: 'timeframe' };
  const names = { symbolsName: 'strategy_config.symbols', timeframeName: 'strategy_config.timeframe' };
  return { symbols: config.symbols ?? [], timeframe: config.timeframe, ...names };
}

/** `exchange` and `funding` get their defaults only for a fetch, so that with supplied data it is known if they were given. */
export type FetchArguments = StudyArguments & { exchange: string; funding: boolean };

function withSymbolsList(config: unknown): unknown {
  if (!isRecord(config)) return config;
  const { symbol, ...rest } = withSnakeCaseNames(config);
  return symbol === undefined || 'symbols' in rest ? config : { ...rest, symbols: symbol };
}

/** Takes JSON as a value where text is advertised. */
export function translateStudy(raw: RawArguments): RawArguments {
  const entries = Object.entries(raw).map(([name, value]) => {
    if (name === 'strategy_config') return [name, withSymbolsList(fromJsonText(value, name))];
    const isJsonValue = ['ohlcv_json', 'metrics_json'].includes(name) && typeof value === 'object';
    return [name, isJsonValue ? JSON.stringify(value) : value];
  });
  return Object.fromEntries(entries);
}

export function exampleStrategy({ exampleSymbol, defaultTimeframe }: BacktestOptions) {
  return {
    symbols: [exampleSymbol],
    timeframe: defaultTimeframe,
    indicators: [
      { name: 'ema', key: 'fast', params: { period: 10 } },
      { name: 'ema', key: 'slow', params: { period: 30 } },
    ],
    entry_conditions: [{ indicator: 'fast', operator: 'cross_above', value: 'slow' }],
    exit_conditions: [{ indicator: 'fast', operator: 'cross_below', value: 'slow' }],
    stop_loss_pct: 5,
  };
}

import { invalidInput } from '@marketglass/core/errors';
import { suggest } from '@marketglass/core/names';
import { quote } from '@marketglass/core/secrets';
import { INDICATOR_NAMES } from '../indicators/catalogue.ts';
import {
  COLUMN_ALIASES,
  COLUMNS,
  type Column,
  fieldsOf,
  type Indicator,
  NAME_ALIASES,
} from '../indicators/indicator.ts';
import { type Aliases, asNumber, findName, readName } from '../names.ts';

export interface KeyedIndicator extends Indicator {
  key: string;
}

/** A column of the candles, or a field of one of the strategy's indicators, both by position. */
export type SeriesOperand = Column | { indicator: number; field: number };
export type Operand = SeriesOperand | number;

const FIELD_ALIASES: Aliases = {
  value: ['macd', 'line', 'macd_line'],
  mid: ['middle', 'middle_band', 'basis'],
  upper: ['upper_band'],
  lower: ['lower_band'],
  signal: ['signal_line'],
  histogram: ['hist'],
  percent: ['percent_b'],
};

/** The position of the indicator with this key, else of the first one of this kind, else -1. */
export function findIndicator(given: string, indicators: readonly KeyedIndicator[]): number {
  const keys = indicators.map(({ key }) => key);
  const key = keys.includes(given) ? given : findName(given, keys);
  if (key !== undefined) return keys.indexOf(key);
  const kind = findName(given, INDICATOR_NAMES, NAME_ALIASES);
  return indicators.findIndex(({ name }) => name === kind);
}

function readField(indicator: KeyedIndicator, given: string | undefined): number {
  const fields = fieldsOf(indicator);
  // `value` is what callers send for "the default field", whatever the indicator calls it.
  if (!given || findName(given, ['value'])) return 0;
  return fields.indexOf(readName(`${indicator.name} field`, given, fields, FIELD_ALIASES));
}

/** Splits `bb.upper` or `bb_upper_band` after the longest part that names an indicator. */
function splitField(given: string, indicators: readonly KeyedIndicator[]) {
  for (let end = given.length; end > 0; end--) {
    if (end < given.length && !'._'.includes(given[end]!)) continue;
    const indicator = findIndicator(given.slice(0, end), indicators);
    if (indicator >= 0) return { indicator, suffix: given.slice(end + 1) };
  }
  return undefined;
}

function unknownSeries(given: string, indicators: readonly KeyedIndicator[]) {
  const kind = findName(given.split('.')[0]!, INDICATOR_NAMES, NAME_ALIASES);
  const advice = kind ? `Add {"name": "${kind}"} to indicators to use it. ` : '';
  const valid = [...indicators.map(({ key }) => key), ...COLUMNS];
  return invalidInput(`${quote(given, 60)} is not one of the strategy's series. ${advice}${suggest(given, valid)}`);
}

export function readSeries(text: string, field: string | undefined, indicators: readonly KeyedIndicator[]) {
  const given = text.trim();
  const column = findName(given.replace(/\.value$/i, ''), COLUMNS, COLUMN_ALIASES);
  if (column) {
    if (!field || findName(field, ['value', column])) return column;
    // `{indicator: "price", field: "high"}` is the high.
    if (findName(given, ['price'])) return readName('price field', field, COLUMNS);
    throw invalidInput(`${column} has no field ${quote(field, 40)}. Valid: value.`);
  }
  const found = splitField(given, indicators);
  if (!found) throw unknownSeries(given, indicators);
  const indicator = indicators[found.indicator]!;
  const inName = readField(indicator, found.suffix);
  const apart = readField(indicator, field);
  if (found.suffix && apart !== 0 && apart !== inName) {
    throw invalidInput(`${quote(given, 60)} names one field and field names another, ${quote(field, 40)}. Keep one.`);
  }
  return { indicator: found.indicator, field: found.suffix ? inName : apart };
}

export function readOperand(value: unknown, indicators: readonly KeyedIndicator[]): Operand {
  const number = asNumber(value);
  if (number !== undefined) return number;
  if (typeof value === 'string' && value.length <= 200) return readSeries(value, undefined, indicators);
  throw invalidInput('value must be a number, or the name of a series such as "close" or "bb.upper".');
}

export function describeOperand(operand: Operand, indicators: readonly KeyedIndicator[]): string {
  if (typeof operand !== 'object') return String(operand);
  const indicator = indicators[operand.indicator]!;
  const fields = fieldsOf(indicator);
  return fields.length > 1 ? `${indicator.key}.${fields[operand.field]}` : indicator.key;
}

import { CodedError, invalidInput, located } from '@marketglass/core/errors';
import { suggest } from '@marketglass/core/names';
import { quote } from '@marketglass/core/secrets';
import { readParamName, readParamValue } from '../indicators/indicator.ts';
import { asNumber, findName, readName } from '../names.ts';
import { DIRECTIONS, SETTINGS } from '../rules/config.ts';
import { findIndicator, readOperand } from '../rules/operand.ts';
import { CONDITION_LISTS, checkStrategy, readOperator, type Settings, type Strategy } from '../rules/rules.ts';
import { type Axis, type Change, type Grid, indicatorOf, largestOf, withChange } from './grid.ts';

const MAX_COMBINATIONS = 250_000;
const MAX_AXES = 10;
const MAX_VALUES = 10_000;
const LONGEST_PATH = 100;
const SETTING_NAMES = Object.keys(SETTINGS) as (keyof Settings)[];

type Value = number | string;

interface Target {
  /** Equal for two spellings of one path. */
  id: string;
  change(value: Value): Change;
}

function settingTarget(setting: keyof Settings): Target {
  const change = (given: Value) => {
    const { data: value, error } = SETTINGS[setting].safeParse(given);
    if (value === undefined) throw invalidInput(`${quote(given, 40)} is not valid. ${error?.issues[0]?.message}`);
    return { setting, value };
  };
  return { id: setting, change };
}

function conditionTarget(
  strategy: Strategy,
  list: (typeof CONDITION_LISTS)[number],
  place: string,
  key: string,
): Target {
  const index = Number(place);
  if (!strategy[list][index]) throw invalidInput(`${list} has ${strategy[list].length} conditions, counted from 0.`);
  const part = readName('part of a condition', key, ['value', 'operator']);
  const read = (value: Value) =>
    part === 'value' ? { right: readOperand(value, strategy.indicators) } : { operator: readOperator(String(value)) };
  return { id: `${list}.${index}.${part}`, change: (value) => ({ list, index, condition: read(value) }) };
}

function paramTarget({ indicators }: Strategy, indicator: number, spelling: string): Target {
  const { name } = indicators[indicator]!;
  const param = readParamName(name, spelling);
  return {
    id: `${indicator}.${param}`,
    change: (value) => ({ indicator, param, value: readParamValue(name, param, value) }),
  };
}

function readPath(given: string, strategy: Strategy): Target {
  const path = given
    .trim()
    .replace(/\[(\d+)\]/g, '.$1')
    .replace(/^strategy_config\./, '');
  const setting = findName(path, SETTING_NAMES);
  if (setting) return settingTarget(setting);
  if (findName(path, ['direction'])) {
    return { id: 'direction', change: (value) => ({ direction: readName('direction', String(value), DIRECTIONS) }) };
  }
  const [, listName = '', place = '', part = ''] = /^(\w+)\.(\d+)\.(\w+)$/.exec(path) ?? [];
  const list = findName(listName, CONDITION_LISTS);
  if (list) return conditionTarget(strategy, list, place, part);
  const [, key = '', param = ''] = /^(?:indicators\.)?(.+?)(?:\.params)?\.(\w+)$/.exec(path) ?? [];
  const indicator = /^\d+$/.test(key) ? Number(key) : findIndicator(key, strategy.indicators);
  if (strategy.indicators[indicator]) return paramTarget(strategy, indicator, param);
  const valid = [
    ...strategy.indicators.flatMap(({ key, params }) => Object.keys(params).map((param) => `${key}.${param}`)),
    ...CONDITION_LISTS.flatMap((list) => strategy[list].map((_, index) => `${list}.${index}.value`)),
    ...SETTING_NAMES,
    'direction',
  ];
  throw invalidInput(`This is not a path in the strategy. ${suggest(path, valid)}`);
}

function tooMany(count: number, what: string, limit: number): CodedError {
  const sizes = `${count.toLocaleString('en')} ${what}, and the limit is ${limit.toLocaleString('en')}`;
  return new CodedError('limit_exceeded', `There are ${sizes}. Use larger steps first, then sweep near the best.`);
}

/** `{from, to, step}`, with both ends included. */
function expandRange(range: object): number[] {
  const { from, to, min, max, step = 1, ...rest } = range as Record<string, unknown>;
  const [first = Number.NaN, last = Number.NaN, stride = Number.NaN] = [from ?? min, to ?? max, step].map(asNumber);
  const namesAnEndTwice = (from !== undefined && min !== undefined) || (to !== undefined && max !== undefined);
  if (!(last >= first && stride > 0) || namesAnEndTwice || Object.keys(rest).length > 0) {
    throw invalidInput('Give a list of values, or a rising range such as {"from": 10, "to": 50, "step": 5}.');
  }
  const length = Math.floor((last - first) / stride + 1e-9) + 1;
  if (length > MAX_VALUES) throw tooMany(length, 'values', MAX_VALUES);
  return Array.from({ length }, (_, index) => Number((first + index * stride).toPrecision(12)));
}

function readValues(given: unknown): Value[] {
  const isRange = typeof given === 'object' && given !== null && !Array.isArray(given);
  const list: unknown[] = isRange ? expandRange(given) : typeof given === 'string' ? given.split(',') : [given].flat();
  if (list.length === 0) throw invalidInput('Give at least one value.');
  if (list.length > MAX_VALUES) throw tooMany(list.length, 'values', MAX_VALUES);
  const values = list.map((value) => {
    const plain = asNumber(value) ?? (typeof value === 'string' ? value.trim() : undefined);
    if (plain === undefined)
      throw invalidInput('Each value must be a number or a name. A stop or target of 0 is none.');
    return plain;
  });
  const distinct = [...new Set(values)];
  return distinct.every((value) => typeof value === 'number') ? distinct.sort((a, b) => a - b) : distinct;
}

/** Checks every path and value before any work is done. */
export function readGrid(given: Record<string, unknown>, base: Strategy): Grid {
  const entries = Object.entries(given);
  if (entries.length === 0 || entries.length > MAX_AXES) {
    throw invalidInput(
      `grid needs 1 to ${MAX_AXES} paths, such as {"fast.period": [10, 20], "stop_loss_pct": [3, 5]}.`,
    );
  }
  const targets = new Set<string>();
  const axes = entries.map(([path, list]) =>
    located(`grid ${quote(path, LONGEST_PATH)}`, (): Axis => {
      if (path.length > LONGEST_PATH) throw invalidInput(`A path has at most ${LONGEST_PATH} characters.`);
      const { id, change } = readPath(path, base);
      if (targets.has(id)) throw invalidInput('Another path means the same thing. Keep one.');
      targets.add(id);
      const values = readValues(list);
      return { path, values, changes: values.map(change), stride: 0 };
    }),
  );
  // Indicators change least often, so that the ones in use stay at hand.
  const fastestFirst = axes
    .toReversed()
    .sort((a, b) => +(indicatorOf(a) !== undefined) - +(indicatorOf(b) !== undefined));
  let combinations = 1;
  for (const axis of fastestFirst) {
    axis.stride = combinations;
    combinations *= axis.values.length;
  }
  if (combinations > MAX_COMBINATIONS) throw tooMany(combinations, 'combinations', MAX_COMBINATIONS);
  const grid = { base, axes, combinations };
  const largest = largestOf(grid);
  for (const change of axes.flatMap(({ changes }) => changes))
    located('grid', () => checkStrategy(withChange(largest, change)));
  return grid;
}

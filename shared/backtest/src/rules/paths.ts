import { invalidInput } from '@marketglass/core/errors';
import { suggest } from '@marketglass/core/names';
import { quote } from '@marketglass/core/secrets';
import { type Column, readParamName, readParamValue, withParam } from '../indicators/indicator.ts';
import { findName, readName } from '../names.ts';
import type { Value } from '../strategy/parameter.ts';
import { findIndicator, type KeyedIndicator, readOperand } from './operand.ts';
import { CONDITION_LISTS, type Condition, type ConditionList, type Rules, readOperator } from './rules.ts';
import { DIRECTIONS, type Direction, SETTING_RANGES, type Settings } from './settings.ts';

const SETTING_NAMES = Object.keys(SETTING_RANGES) as (keyof Settings)[];

type ParamChange = { indicator: number; param: string; value: number | Column };

/** What one value of a parameter does to the rules. */
export type Change =
  | ParamChange
  | { list: ConditionList; index: number; condition: Partial<Condition> }
  | { setting: keyof Settings; value: number }
  | { direction: Direction };

/** The place in the rules that a path names. */
export interface Target {
  /** The path in its standard spelling. */
  id: string;
  /** The position of the indicator, where the path names one of its parameters. */
  indicator?: number;
  /** Refuses a value that does not belong there. */
  change(value: Value): Change;
}

const latestOf = new WeakMap<ParamChange, { before: KeyedIndicator; after: KeyedIndicator }>();

/** A sweep makes the same change again and again. Giving the same object spares it from working out the id anew. */
function changedIndicator(before: KeyedIndicator, change: ParamChange): KeyedIndicator {
  const latest = latestOf.get(change);
  if (latest?.before === before) return latest.after;
  const { name, params, source } = withParam(before, change.param, change.value);
  const after = { name, params, source, key: before.key };
  latestOf.set(change, { before, after });
  return after;
}

/** A sweep calls this for every combination. It names each key, since V8 gives spread copies ever-changing shapes. */
export function withChange(rules: Rules, change: Change): Rules {
  let { indicators, entry_conditions, exit_conditions, direction, settings } = rules;
  if ('param' in change) {
    indicators = indicators.with(change.indicator, changedIndicator(indicators[change.indicator]!, change));
  } else if ('list' in change) {
    const { left, operator, right, side } = { ...rules[change.list][change.index]!, ...change.condition };
    const changed = rules[change.list].with(change.index, { left, operator, right, side });
    if (change.list === 'entry_conditions') entry_conditions = changed;
    else exit_conditions = changed;
  } else if ('setting' in change) {
    settings = { ...settings, [change.setting]: change.value };
  } else {
    direction = change.direction;
  }
  return { indicators, entry_conditions, exit_conditions, direction, settings };
}

function settingTarget(setting: keyof Settings): Target {
  const { includes, advice } = SETTING_RANGES[setting];
  const change = (value: Value) => {
    if (typeof value === 'number' && includes(value)) return { setting, value };
    const problem = typeof value === 'number' ? advice : 'Invalid input: expected number, received string';
    throw invalidInput(`${quote(value, 40)} is not valid. ${problem}`);
  };
  return { id: setting, change };
}

function conditionTarget(rules: Rules, list: ConditionList, place: string, key: string): Target {
  const index = Number(place);
  if (!rules[list][index]) throw invalidInput(`${list} has ${rules[list].length} conditions, counted from 0.`);
  const part = readName('part of a condition', key, ['value', 'operator']);
  const read = (value: Value) =>
    part === 'value' ? { right: readOperand(value, rules.indicators) } : { operator: readOperator(String(value)) };
  return { id: `${list}.${index}.${part}`, change: (value) => ({ list, index, condition: read(value) }) };
}

function paramTarget({ indicators }: Rules, indicator: number, spelling: string): Target {
  const { name } = indicators[indicator]!;
  const param = readParamName(name, spelling);
  return {
    id: `indicators.${indicator}.${param}`,
    indicator,
    change: (value) => ({ indicator, param, value: readParamValue(name, param, value) }),
  };
}

/** Finds what a path such as `fast.period` or `entry_conditions.0.value` names. */
export function readPath(given: string, rules: Rules): Target {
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
  if (list) return conditionTarget(rules, list, place, part);
  const [, key = '', param = ''] = /^(?:indicators\.)?(.+?)(?:\.params)?\.(\w+)$/.exec(path) ?? [];
  const indicator = /^\d+$/.test(key) ? Number(key) : findIndicator(key, rules.indicators);
  if (rules.indicators[indicator]) return paramTarget(rules, indicator, param);
  const valid = [
    ...rules.indicators.flatMap(({ key, params }) => Object.keys(params).map((param) => `${key}.${param}`)),
    ...CONDITION_LISTS.flatMap((list) => rules[list].map((_, index) => `${list}.${index}.value`)),
    ...SETTING_NAMES,
    'direction',
  ];
  throw invalidInput(`This is not a path in the strategy. ${suggest(path, valid)}`);
}

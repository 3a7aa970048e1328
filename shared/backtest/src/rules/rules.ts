import { invalidInput, withErrorLocation } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { COLUMN_ALIASES, COLUMNS, type Column, inputsOf, readIndicator, warmUpBars } from '../indicators/indicator.ts';
import { type Aliases, findName, readName } from '../names.ts';
import type { ConditionConfig, StrategyConfig } from './config.ts';
import {
  describeOperand,
  type KeyedIndicator,
  type Operand,
  readOperand,
  readSeries,
  type SeriesOperand,
} from './operand.ts';
import type { Direction, Settings } from './settings.ts';

export const OPERATOR_ALIASES = {
  lt: ['<', 'less_than', 'below'],
  gt: ['>', 'greater_than', 'above'],
  lte: ['<=', 'le', 'less_than_or_equal'],
  gte: ['>=', 'ge', 'greater_than_or_equal'],
  eq: ['==', '=', 'equal', 'equals'],
  ne: ['!=', '<>', 'neq', 'not_equal'],
  cross_above: ['crosses_above', 'cross_over', 'crosses_over'],
  cross_below: ['crosses_below', 'cross_under', 'crosses_under'],
} satisfies Aliases;

export type Operator = keyof typeof OPERATOR_ALIASES;
export type Side = 'long' | 'short';

export interface Condition {
  left: SeriesOperand;
  operator: Operator;
  right: Operand;
  side: Side | undefined;
}

/** A `strategy_config` that has been checked, with every name resolved and every default filled in. */
export interface Rules {
  indicators: KeyedIndicator[];
  entry_conditions: Condition[];
  exit_conditions: Condition[];
  direction: Direction;
  settings: Settings;
}

export const CONDITION_LISTS = ['entry_conditions', 'exit_conditions'] as const;
export type ConditionList = (typeof CONDITION_LISTS)[number];

export function readOperator(given: string): Operator {
  return readName('operator', given, Object.keys(OPERATOR_ALIASES) as Operator[], OPERATOR_ALIASES);
}

export function readIndicators(configs: StrategyConfig['indicators'] = [], place = 'strategy_config.indicators') {
  const keys = new Set<string>();
  return configs.map(
    (config, index): KeyedIndicator =>
      withErrorLocation(`${place}.${index}`, () => {
        const indicator = readIndicator(config.name, config.params);
        const key = config.key?.trim() || config.name.trim().toLowerCase();
        if (keys.has(key)) throw invalidInput(`Two indicators are called ${quote(key, 60)}. Give each its own key.`);
        if (findName(key, COLUMNS, COLUMN_ALIASES) || Number.isFinite(Number(key))) {
          throw invalidInput(
            `The key ${quote(key, 60)} already means a column of the candles or a number. Use another.`,
          );
        }
        keys.add(key);
        return { name: indicator.name, params: indicator.params, source: indicator.source, key };
      }),
  );
}

function readCondition(config: ConditionConfig, indicators: KeyedIndicator[]): Condition {
  return {
    left: readSeries(config.indicator, config.field, indicators),
    operator: readOperator(config.operator),
    right: readOperand(config.value, indicators),
    side: config.direction,
  };
}

/** Refuses parts that are each valid but cannot go together. */
export function checkRules(rules: Rules): Rules {
  const { settings, direction } = rules;
  if (settings.stop_loss_pct > 0 && settings.trailing_stop_pct > 0) {
    throw invalidInput('Give stop_loss_pct or trailing_stop_pct, not both.');
  }
  for (const list of CONDITION_LISTS) {
    const index = rules[list].findIndex(({ side }) => side && direction !== 'both' && side !== direction);
    if (index < 0) continue;
    const clash = `${list}.${index} is for the other side, but direction is ${direction}`;
    throw invalidInput(`${clash}. Set direction to both, or remove the condition.`);
  }
  return rules;
}

export function readRules(config: StrategyConfig): Rules {
  const indicators = readIndicators(config.indicators);
  const conditionsOf = (list: ConditionList) =>
    (config[list] ?? []).map((condition, index) =>
      withErrorLocation(`strategy_config.${list}.${index}`, () => readCondition(condition, indicators)),
    );
  return checkRules({
    indicators,
    entry_conditions: conditionsOf('entry_conditions'),
    exit_conditions: conditionsOf('exit_conditions'),
    direction: config.direction ?? 'long',
    settings: {
      stop_loss_pct: config.stop_loss_pct ?? 0,
      trailing_stop_pct: config.trailing_stop_pct ?? 0,
      take_profit_pct: config.take_profit_pct ?? 0,
      trade_size_pct: config.trade_size_pct ?? 100,
      fees: config.fees ?? null,
      slippage: config.slippage ?? 0,
    },
  });
}

/** The warm-up is one bar more than the indicators need, since a cross looks at the bar before. */
export function warmUpOf({ indicators }: Rules): number {
  return 1 + Math.max(0, ...indicators.map(warmUpBars));
}

/** The columns of the candles that the conditions and the indicators read. */
export function columnsOf({ indicators, entry_conditions, exit_conditions }: Rules): Column[] {
  const columns: Column[] = [];
  for (const { left, right } of [...entry_conditions, ...exit_conditions]) {
    if (typeof left === 'string') columns.push(left);
    if (typeof right === 'string') columns.push(right);
  }
  return columns.concat(...indicators.map(inputsOf));
}

export function describeCondition({ left, operator, right, side }: Condition, { indicators }: Rules): string {
  const test = `${describeOperand(left, indicators)} ${operator} ${describeOperand(right, indicators)}`;
  return side ? `${test} (${side})` : test;
}

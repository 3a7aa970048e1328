import { z } from 'zod';
import { INDICATORS } from '../indicators/catalogue.ts';
import { DEFAULT_FEES } from '../simulation/fees.ts';
import { DIRECTIONS, type Range, SETTING_RANGES } from './settings.ts';

export const MAX_SYMBOLS = 20;
const MAX_ITEMS = 20;

// Bounds are refinements, which cost no bytes in a tool's advertised schema.
const text = z.string().refine((value) => value.length <= 200, 'Give at most 200 characters.');
const listOf = <Item extends z.ZodType>(item: Item, max: number) =>
  z.array(item).refine((list) => list.length <= max, `Give at most ${max}.`);
const numberIn = ({ includes, advice }: Range) => z.number().refine(includes, advice);

/** A fee or slippage, a side. */
export const fractionField = numberIn(SETTING_RANGES.fees);

const paramNames = Object.values(INDICATORS).flatMap(({ defaults }) => Object.keys(defaults));

/** Strict clients need the keys named. `readIndicator` checks them, and takes other spellings too. */
const params = z.record(z.string(), z.unknown()).meta({
  properties: {
    ...Object.fromEntries(paramNames.map((name) => [name, { type: 'number' }])),
    source: { type: 'string' },
  },
});

const condition = z.object({
  indicator: text,
  field: text.optional(),
  operator: text,
  value: z.unknown().meta({ advertisedTypes: ['number', 'string'] }),
  direction: z.enum(['long', 'short']).optional(),
});

export const strategyConfigSchema = z.object({
  name: text.optional(),
  symbols: listOf(text, MAX_SYMBOLS).optional(),
  timeframe: text.optional(),
  indicators: listOf(z.object({ name: text, key: text.optional(), params: params.optional() }), MAX_ITEMS).optional(),
  entry_conditions: listOf(condition, MAX_ITEMS).optional(),
  exit_conditions: listOf(condition, MAX_ITEMS).optional(),
  direction: z.enum(DIRECTIONS).optional(),
  stop_loss_pct: numberIn(SETTING_RANGES.stop_loss_pct).optional(),
  trailing_stop_pct: numberIn(SETTING_RANGES.trailing_stop_pct).optional(),
  take_profit_pct: numberIn(SETTING_RANGES.take_profit_pct).optional(),
  trade_size_pct: numberIn(SETTING_RANGES.trade_size_pct).optional(),
  fees: numberIn(SETTING_RANGES.fees).describe(`Default: the market's taker fee, else ${DEFAULT_FEES}`).optional(),
  slippage: numberIn(SETTING_RANGES.slippage).optional(),
});

export type StrategyConfig = z.output<typeof strategyConfigSchema>;
export type ConditionConfig = z.output<typeof condition>;

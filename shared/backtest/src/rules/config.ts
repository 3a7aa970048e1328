import { z } from 'zod';
import { DEFAULT_FEES } from './rules.ts';

export const MAX_SYMBOLS = 20;
const MAX_ITEMS = 20;

// Bounds are refinements, which cost no bytes in a tool's advertised schema.
const text = z.string().refine((value) => value.length <= 200, 'Give at most 200 characters.');
const listOf = <Item extends z.ZodType>(item: Item, most: number) =>
  z.array(item).refine((list) => list.length <= most, `Give at most ${most}.`);
const within = (isValid: (value: number) => boolean, rule: string) => z.number().refine(isValid, `Give ${rule}.`);

const fraction = within((value) => value >= 0 && value < 0.5, 'a fraction from 0 to below 0.5; 0.001 is 0.1%');
const distance = within((value) => value >= 0, 'a percent above 0 (5 is 5%), or 0 for none');

/** The numbers that govern trading, each of which a sweep can vary. */
export const SETTINGS = {
  stop_loss_pct: distance,
  trailing_stop_pct: distance,
  take_profit_pct: distance,
  trade_size_pct: within((value) => value > 0 && value <= 100, 'a percent of cash above 0 and at most 100'),
  fees: fraction.describe(`Default: the market's taker fee, else ${DEFAULT_FEES}`),
  slippage: fraction,
};

export const DIRECTIONS = ['long', 'short', 'both'] as const;

const condition = z.object({
  indicator: text,
  field: text.optional(),
  operator: text,
  value: z.unknown(),
  direction: z.enum(['long', 'short']).optional(),
});

export const strategyConfigSchema = z.object({
  name: text.optional(),
  symbols: listOf(text, MAX_SYMBOLS).optional(),
  timeframe: text.optional(),
  indicators: listOf(
    z.object({ name: text, key: text.optional(), params: z.record(z.string(), z.unknown()).optional() }),
    MAX_ITEMS,
  ).optional(),
  entry_conditions: listOf(condition, MAX_ITEMS).optional(),
  exit_conditions: listOf(condition, MAX_ITEMS).optional(),
  direction: z.enum(DIRECTIONS).optional(),
  ...z.object(SETTINGS).partial().shape,
});

export type StrategyConfig = z.output<typeof strategyConfigSchema>;
export type ConditionConfig = z.output<typeof condition>;

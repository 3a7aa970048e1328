import { MINUTE, SECOND } from '@marketglass/core/time';
import { nameField, timeframeField } from '@marketglass/toolkit/fields';
import { barePageInput, pageOutput, trustOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { marketField, symbolAsList } from '../market-fields.ts';
import { periodField } from '../period.ts';

export const DEFAULT_TOP = 50;
const MAX_MARKETS = 500;
const MAX_CORRELATED = 30;
const MAX_COLUMNS = 10;
const MAX_FORMULA_CHARACTERS = 1000;

/** Markets that are not read in this time are skipped, so that the rest still answer before the call's deadline. */
export const SURVEY_MS = 5 * MINUTE;
export const DEADLINE_MS = SURVEY_MS + 60 * SECOND;

const formulaField = z
  .string()
  .refine(({ length }) => length <= MAX_FORMULA_CHARACTERS, `Give at most ${MAX_FORMULA_CHARACTERS} characters.`);

const symbolList = (least: number, most: number) =>
  z.array(nameField).refine(({ length }) => length >= least && length <= most, `Give ${least} to ${most} symbols.`);

export const screenInput = {
  market: marketField,
  quote: nameField.optional(),
  top: z.int().min(1).max(MAX_MARKETS).optional(),
  symbols: symbolList(1, MAX_MARKETS).optional(),
  timeframe: timeframeField.prefault('1d'),
  where: formulaField.optional(),
  sort: formulaField.optional(),
  ascending: z.boolean().optional(),
  columns: z
    .array(formulaField)
    .refine(({ length }) => length <= MAX_COLUMNS, `Give at most ${MAX_COLUMNS} columns.`)
    .optional(),
  ...barePageInput,
};

export type ScreenRequest = z.output<z.ZodObject<typeof screenInput>>;

/** A lone expression is one column, which must not be split at its commas. */
export function translateScreen(raw: RawArguments): RawArguments {
  const args = symbolAsList(raw);
  const isLone = typeof args.columns === 'string' && !/^\s*\[/.test(args.columns);
  return isLone ? { ...args, columns: [args.columns] } : args;
}

export const screenOutput = z.object({
  timeframe: z.string(),
  bar_time: z.string(),
  quote: z.string().optional(),
  screened: z.number(),
  markets: tableSchema,
  skipped: tableSchema,
  assumptions: z.record(z.string(), z.string()).optional(),
  ...pageOutput,
});

export const correlationsInput = {
  symbols: symbolList(2, MAX_CORRELATED),
  market: marketField,
  timeframe: timeframeField.prefault('1d'),
  period: periodField().prefault('90d'),
};

export type CorrelationsRequest = z.output<z.ZodObject<typeof correlationsInput>>;

export const correlationsOutput = z.object({
  timeframe: z.string(),
  start: z.string(),
  end: z.string(),
  correlations: tableSchema,
  shared_returns: tableSchema,
  markets: tableSchema,
  skipped: tableSchema,
  ...trustOutput,
});

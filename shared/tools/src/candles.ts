import type { Route } from '@marketglass/core/route';
import type { TimeReading } from '@marketglass/core/time';
import type { Candles } from '@marketglass/markets/model/candles';
import { nameField, timeField, timeframeField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { defineTool, type RawArguments, type Tool, type ToolContext } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { type CandleRequest, candlesOutput, readCandlePage } from './candles-page.ts';

export interface CandlesToolSpec<Venue, Extra extends z.ZodRawShape> {
  name: string;
  title: string;
  /** What is particular to the venue: its markets, timeframes and units. */
  description: string;
  routes: readonly Route[];
  example: RawArguments;
  /** The zone of a time that names none. UTC by default. */
  timeReading?: TimeReading;
  /** Arguments of the venue's own. One named `market` is passed on to `findMarket`. */
  extraInput: Extra;
  translate?(raw: RawArguments): RawArguments;
  source(venue: Venue, args: z.output<z.ZodObject<Extra>>): Candles;
}

const USAGE =
  'Closed bars only, oldest first: the latest `limit`, or a range from `start`, paged by cursor. ' +
  'Missing bars are listed in `gaps`, never filled in. The unfinished bar is in `forming`.';

/** A venue's candles tool. One whose arguments must differ can call `readCandlePage` itself. */
export function candlesTool<Venue, Extra extends z.ZodRawShape>(spec: CandlesToolSpec<Venue, Extra>): Tool<Venue> {
  const { timeReading, extraInput, source, description, ...identity } = spec;
  return defineTool({
    ...identity,
    description: `${description} ${USAGE}`,
    risk: 'read',
    input: z.object({
      symbol: nameField,
      timeframe: timeframeField.describe('Such as 5m, 1h, 1d, 1w, 1M'),
      start: timeField(timeReading).optional(),
      end: timeField(timeReading).optional().describe('Exclusive'),
      ...extraInput,
      generate_chart: z.boolean().optional(),
      ...pageInput,
    }),
    output: candlesOutput,
    run: (args, context: ToolContext<Venue>) =>
      readCandlePage(source(context.venue, args as z.output<z.ZodObject<Extra>>), args as CandleRequest, context),
  });
}

import type { TimeReading } from '@marketglass/core/time';
import type { CandleSource } from '@marketglass/markets/capabilities';
import type { Candles } from '@marketglass/markets/model/candles';
import type { Venue } from '@marketglass/markets/venue';
import { nameField, timeField, timeframeField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { z } from 'zod';
import { type CandleRequest, candlesOutput, readCandlePage } from '../candles-page.ts';
import { marketField } from '../market-fields.ts';
import { capabilityTool, type Fields, type ToolOptions } from './capability-tool.ts';

/** How the candles tool pages, for the end of its description. */
export const CANDLES_USAGE =
  'Closed bars only, oldest first: the latest `limit`, or a range from `start`, paged by cursor. ' +
  'Missing bars are listed in `gaps`, never filled in. The unfinished bar is in `forming`.';

interface CandlesOptions<Account, Extra extends z.ZodRawShape> extends ToolOptions<CandleRequest> {
  /** The zone of a time that names none. UTC by default. */
  timeReading?: TimeReading;
  /** The arguments that follow `end`. By default there is only `market`. */
  extraInput?: Extra;
  /** Picks the candles by those arguments, on a venue that has several kinds. */
  source?(account: Account, args: z.output<z.ZodObject<Extra>>): Candles;
}

export function candlesTool<Account extends CandleSource, Extra extends z.ZodRawShape>(
  venue: Venue<Account>,
  options: CandlesOptions<Account, Extra> = {},
) {
  const input: Fields<CandleRequest> = {
    symbol: nameField,
    timeframe: timeframeField.describe('Such as 5m, 1h, 1d, 1w, 1M'),
    start: timeField(options.timeReading).optional(),
    end: timeField(options.timeReading).optional().describe('Exclusive'),
    ...(options.extraInput ?? { market: marketField }),
    generate_chart: z.boolean().optional(),
    ...pageInput,
  };
  return capabilityTool<Account, CandleRequest>(venue, options, {
    name: `${venue.id}_get_candles`,
    title: 'Candles',
    description: `Candles of one market on ${venue.name}. ${CANDLES_USAGE}`,
    routes: venue.routes.candles,
    input,
    output: candlesOutput,
    example: { symbol: 'BTC/USDT', timeframe: '1h', limit: 24 },
    run(args, account, context) {
      const candles =
        options.source?.(account, args as CandleRequest & z.output<z.ZodObject<Extra>>) ?? account.candles;
      return readCandlePage(candles, args, context);
    },
  });
}

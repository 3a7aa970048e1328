import { nameField } from '@marketglass/toolkit/fields';
import { pageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { defineTool, type ToolContext } from '@marketglass/toolkit/tool';
import { presentListing } from '@marketglass/tools/listing';
import { INSTRUMENT_ROUTES } from '@marketglass/venue-blinkx/api';
import type { BlinkX } from '@marketglass/venue-blinkx/blinkx';
import {
  EXCHANGES,
  isNamed,
  listInstruments,
  priceKey,
  readSpelling,
  USUAL_EXCHANGE,
} from '@marketglass/venue-blinkx/instruments';
import { z } from 'zod';

export const searchInstruments = defineTool({
  name: 'blinkx_search_instruments',
  title: 'Instruments',
  description: 'Finds instruments by symbol, name or scrip code. price_key is their key in LTP_STORE.',
  risk: 'read',
  routes: INSTRUMENT_ROUTES,
  input: z.object({
    query: nameField,
    exchange: z.enum(EXCHANGES).optional().meta({ default: USUAL_EXCHANGE }),
    ...pageInput,
  }),
  output: z.object({ instruments: tableSchema, ...pageOutput }),
  example: { query: 'reliance' },
  async run(args, { venue }: ToolContext<BlinkX>) {
    const { name, exchange = USUAL_EXCHANGE } = readSpelling(args.query, args.exchange);
    const listing = await listInstruments(venue, exchange);
    const words = name.split(/\s+/);
    const items = listing.items.filter(
      (found) =>
        isNamed(found, name) || words.every((word) => `${found.symbol} ${found.name}`.toUpperCase().includes(word)),
    );
    return presentListing('instruments', { ...listing, items }, args, {
      positionOf: (found) => [isNamed(found, name) ? 0 : 1, `${found.expiry} ${found.symbol} ${found.token}`],
      toRow: (found) => ({
        symbol: found.symbol,
        name: found.name,
        exchange: found.exchange,
        market: found.market,
        price_key: found.code && priceKey(found.code, found.exchange),
        instrument_token: found.token,
        lot_size: found.lotSize,
        tick_size: found.tickSize,
        expiry: found.expiry,
        strike: found.strike,
      }),
    });
  },
});

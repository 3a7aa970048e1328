import { nameField } from '@marketglass/toolkit/fields';
import { pageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { presentListing, venueTool } from '@marketglass/tools';
import { blinkx, DEFAULT_EXCHANGE, EXCHANGES, priceKey } from '@marketglass/venue-blinkx';
import { z } from 'zod';

export const searchInstruments = venueTool(blinkx, {
  name: 'blinkx_search_instruments',
  title: 'Instruments',
  description: 'Finds instruments by symbol, name or scrip code. price_key is their key in LTP_STORE.',
  routes: blinkx.routes.markets,
  input: {
    query: nameField,
    exchange: z.enum(EXCHANGES).optional().meta({ default: DEFAULT_EXCHANGE }),
    ...pageInput,
  },
  output: z.object({ instruments: tableSchema, ...pageOutput }),
  example: { query: 'reliance' },
  async run(args, account) {
    return presentListing('instruments', await account.searchInstruments(args.query, args.exchange), args, {
      positionOf: (found) => [found.isExact ? 0 : 1, `${found.expiry} ${found.symbol} ${found.token}`],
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

import { nameField } from '@marketglass/toolkit/fields';
import { defineTool, type ToolContext } from '@marketglass/toolkit/tool';
import { symbolAsList } from '@marketglass/tools/market-fields';
import { presentTickers, tickersOutput } from '@marketglass/tools/tickers';
import { INSTRUMENT_ROUTES } from '@marketglass/venue-blinkx/api';
import type { BlinkX } from '@marketglass/venue-blinkx/blinkx';
import { endpoints } from '@marketglass/venue-blinkx/endpoints';
import { readQuotes } from '@marketglass/venue-blinkx/quotes';
import { z } from 'zod';

const MAX_QUOTES = 50;

export const getQuotes = defineTool({
  name: 'blinkx_get_quotes',
  title: 'Quotes',
  description: "Prices with the day's range, change and volume.",
  risk: 'read',
  routes: [...INSTRUMENT_ROUTES, endpoints.quotes],
  input: z.object({ symbols: z.array(nameField).min(1).max(MAX_QUOTES) }),
  translate: symbolAsList,
  output: tickersOutput,
  example: { symbols: ['RELIANCE', 'NSE:INFY', 'NIFTY 50'] },
  async run({ symbols }, { venue }: ToolContext<BlinkX>) {
    const listing = await readQuotes(venue, symbols);
    return presentTickers(listing, { limit: MAX_QUOTES }, (ticker) => listing.items.indexOf(ticker));
  },
});

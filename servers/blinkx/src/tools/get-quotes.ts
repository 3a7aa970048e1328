import { nameField } from '@marketglass/toolkit/fields';
import { defineTool, type ToolContext } from '@marketglass/toolkit/tool';
import { symbolAsList } from '@marketglass/tools/market-fields';
import { presentTickers, tickersOutput } from '@marketglass/tools/tickers';
import { z } from 'zod';
import { INSTRUMENT_ROUTES } from '../adapter/api.ts';
import type { BlinkX } from '../adapter/blinkx.ts';
import { endpoints } from '../adapter/endpoints.ts';
import { readQuotes } from '../adapter/quotes.ts';

const MOST_QUOTES = 50;

export const getQuotes = defineTool({
  name: 'blinkx_get_quotes',
  title: 'Quotes',
  description: "Prices with the day's range, change and volume.",
  risk: 'read',
  routes: [...INSTRUMENT_ROUTES, endpoints.quotes],
  input: z.object({ symbols: z.array(nameField).min(1).max(MOST_QUOTES) }),
  translate: symbolAsList,
  output: tickersOutput,
  example: { symbols: ['RELIANCE', 'NSE:INFY', 'NIFTY 50'] },
  async run({ symbols }, { venue }: ToolContext<BlinkX>) {
    const listing = await readQuotes(venue, symbols);
    return presentTickers(listing, { limit: MOST_QUOTES }, (ticker) => listing.items.indexOf(ticker));
  },
});

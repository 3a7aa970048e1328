import { nameField } from '@marketglass/toolkit/fields';
import { defineTool, type ToolContext } from '@marketglass/toolkit/tool';
import { symbolAsList } from '@marketglass/tools/market-fields';
import { presentTickers, tickersOutput } from '@marketglass/tools/tickers';
import { type BlinkxAccount, blinkx } from '@marketglass/venue-blinkx';
import { z } from 'zod';

const MAX_QUOTES = 50;

export const getQuotes = defineTool({
  name: 'blinkx_get_quotes',
  title: 'Quotes',
  description: "Prices with the day's range, change and volume.",
  risk: 'read',
  routes: blinkx.routes.tickers,
  input: z.object({ symbols: z.array(nameField).min(1).max(MAX_QUOTES) }),
  translate: symbolAsList,
  output: tickersOutput,
  example: { symbols: ['RELIANCE', 'NSE:INFY', 'NIFTY 50'] },
  async run({ symbols }, { venue }: ToolContext<BlinkxAccount>) {
    const listing = await venue.tickers({ symbols });
    return presentTickers(listing, { limit: MAX_QUOTES }, (ticker) => listing.items.indexOf(ticker));
  },
});

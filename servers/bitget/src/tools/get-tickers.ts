import { barePageInput } from '@marketglass/toolkit/paging';
import { marketField, symbolAsList } from '@marketglass/tools/market-fields';
import { presentTickers, tickersOutput } from '@marketglass/tools/tickers';
import { type BitgetTicker, TICKER_ENDPOINTS } from '@marketglass/venue-bitget/market/tickers';
import { z } from 'zod';
import { marketTool, symbolsField } from './support.ts';

const LAST = Number.MAX_SAFE_INTEGER;

const RANKS = {
  volume: ({ usdtVolume }: BitgetTicker) => -(usdtVolume ?? -LAST),
  gainers: ({ changePct }: BitgetTicker) => -(changePct ?? -LAST),
  losers: ({ changePct }: BitgetTicker) => changePct ?? LAST,
};

export const getTickers = marketTool({
  name: 'bitget_get_tickers',
  title: 'Tickers',
  description: 'Prices with 24-hour change and volume: of symbols, or of all markets for top movers and volume.',
  routes: TICKER_ENDPOINTS,
  input: z.object({
    symbols: symbolsField.optional(),
    market: marketField,
    sort: z.enum(['volume', 'gainers', 'losers']).optional(),
    min_volume_usdt: z.number().optional(),
    ...barePageInput,
  }),
  translate: symbolAsList,
  output: tickersOutput,
  example: { symbols: ['BTC/USDT', 'ETH/USDT:USDT'] },
  async run({ symbols, market, sort, min_volume_usdt: least, ...request }, { venue }) {
    const listing = await venue.tickersOf(symbols, market);
    const items = listing.items.filter(({ usdtVolume }) => least === undefined || (usdtVolume ?? 0) >= least);
    const rank = symbols && !sort ? (ticker: BitgetTicker) => items.indexOf(ticker) : RANKS[sort ?? 'volume'];
    return presentTickers({ ...listing, items }, request, rank);
  },
});

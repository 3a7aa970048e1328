import { barePageInput } from '@marketglass/toolkit/paging';
import { marketField, presentTickers, symbolAsList, symbolsField, tickersOutput, venueTool } from '@marketglass/tools';
import type { BitgetTicker } from '@marketglass/venue-bitget';
import { z } from 'zod';
import { bitget } from '../venue.ts';

/** The rank of a ticker that lacks the figure sorted by. */
const LAST = Number.MAX_SAFE_INTEGER;

const RANKS = {
  volume: ({ usdtVolume }: BitgetTicker) => -(usdtVolume ?? -LAST),
  gainers: ({ changePct }: BitgetTicker) => -(changePct ?? -LAST),
  losers: ({ changePct }: BitgetTicker) => changePct ?? LAST,
};

export const getTickers = venueTool(bitget, {
  name: 'bitget_get_tickers',
  title: 'Tickers',
  description: 'Prices with 24-hour change and volume: of symbols, or of all markets for top movers and volume.',
  routes: bitget.routes.tickers,
  input: {
    symbols: symbolsField.optional(),
    market: marketField,
    sort: z.enum(['volume', 'gainers', 'losers']).optional(),
    min_volume_usdt: z.number().optional(),
    ...barePageInput,
  },
  translate: symbolAsList,
  output: tickersOutput,
  example: { symbols: ['BTC/USDT', 'ETH/USDT:USDT'] },
  async run({ symbols, market, sort, min_volume_usdt: minVolume, ...request }, account) {
    const listing = await account.tickers({ symbols, market });
    const items = listing.items.filter(({ usdtVolume }) => minVolume === undefined || (usdtVolume ?? 0) >= minVolume);
    const rank = symbols && !sort ? (ticker: BitgetTicker) => items.indexOf(ticker) : RANKS[sort ?? 'volume'];
    return presentTickers({ ...listing, items }, request, rank);
  },
});

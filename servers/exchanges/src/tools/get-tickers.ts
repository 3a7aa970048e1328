import type { Ticker } from '@marketglass/markets/model/market-data';
import { isDollar } from '@marketglass/markets/portfolio/conversions';
import { barePageInput } from '@marketglass/toolkit/paging';
import { defineTool } from '@marketglass/toolkit/tool';
import { marketField, presentListing, type Sourced, sourcedRow, tickerRow, tickersOutput } from '@marketglass/tools';
import { z } from 'zod';
import { routesOf } from '../public-data.ts';
import { readSideBySide, sideBySideInput, withLists } from './side-by-side.ts';

/** The rank of a ticker that lacks the figure sorted by. */
const LAST = Number.MAX_SAFE_INTEGER;

/** Volumes in other quotes cannot be compared with these. */
const dollarVolume = ({ item, listed }: Sourced<Ticker>) =>
  listed && isDollar(listed.quote) ? item.quoteVolume : null;

const RANKS = {
  volume: (row: Sourced<Ticker>) => -(dollarVolume(row) ?? -LAST),
  gainers: ({ item }: Sourced<Ticker>) => -(item.changePct ?? -LAST),
  losers: ({ item }: Sourced<Ticker>) => item.changePct ?? LAST,
};

export const getTickers = defineTool({
  name: 'exchanges_get_tickers',
  title: 'Tickers',
  description: 'Prices with 24-hour change and volume, exchanges side by side: of symbols, or of all markets.',
  risk: 'read',
  routes: routesOf('tickers'),
  input: z.object({
    ...sideBySideInput,
    market: marketField,
    sort: z.enum(['volume', 'gainers', 'losers']).optional(),
    min_volume_usdt: z.number().optional().describe('Keeps dollar markets only'),
    ...barePageInput,
  }),
  translate: withLists,
  output: tickersOutput,
  example: { exchanges: ['binance', 'bybit', 'okx'], symbols: ['BTC/USDT', 'ETH/USDT:USDT'] },
  async run(args, { runtime }) {
    const { market, sort = args.symbols ? undefined : 'volume', min_volume_usdt: minVolume } = args;
    const listing = await readSideBySide(args, runtime, {
      offer: 'tickers',
      read: (account, symbols) => account.tickers({ symbols, market }),
      marketOf: (ticker: Ticker) => ticker,
    });
    const items = listing.items.filter((row) => minVolume === undefined || (dollarVolume(row) ?? -1) >= minVolume);
    return presentListing('tickers', { ...listing, items }, args, {
      // The venues' own columns would be empty on the other venues' rows.
      toRow: (row) => sourcedRow('exchange', row, tickerRow({ ...row.item, extra: undefined })),
      positionOf: (row) => [
        sort ? RANKS[sort](row) : 0,
        [row.listed?.base, row.item.market, row.listed?.quote, row.source, row.item.symbol].join(' '),
      ],
    });
  },
});

import { wholeListing } from '@marketglass/markets/listing';
import { nameField } from '@marketglass/toolkit/fields';
import { trustOutput } from '@marketglass/toolkit/paging';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import {
  countField,
  fundingLayout,
  marketField,
  orderBookOutput,
  presentOrderBook,
  tickerRow,
  venueTool,
} from '@marketglass/tools';
import { btse, productOf } from '@marketglass/venue-btse';
import { z } from 'zod';
import { loadSections } from './sections.ts';

export const marketSnapshot = venueTool(btse, {
  name: 'btse_market_snapshot',
  title: 'BTSE market snapshot',
  description:
    'One market at a glance: prices and 24-hour figures, the top of the book and, for a perpetual, recent funding. ' +
    'A section that fails is left out and named. No key needed.',
  routes: [
    ...new Set([...btse.routes.tickers, ...btse.routes.prices, ...btse.routes.orderBook, ...btse.routes.latestFunding]),
  ],
  input: {
    symbol: nameField,
    market: marketField,
    orderbook_depth: countField(5, 50),
    funding_count: countField(5, 100),
  },
  output: z.object({
    symbol: z.string(),
    market: z.string(),
    price: tableSchema.optional(),
    orderbook: orderBookOutput.omit({ symbol: true, market: true, warnings: true, as_of: true }).optional(),
    funding_history: tableSchema.optional(),
    ...trustOutput,
  }),
  example: { symbol: 'BTC-PERP' },
  async run({ symbol, market, orderbook_depth: depth, funding_count }, account) {
    const found = await account.candles.findMarket(symbol, market);
    const filter = { symbol: found.symbol, market: productOf(found) };
    const readBook = () => account.orderBook(filter, depth).then((book) => wholeListing([book], book.asOf));
    const payments = { name: 'Funding rates', load: () => account.latestFunding(found.symbol, funding_count) };
    const { sections, trust } = await loadSections({
      summary: { name: 'The 24-hour figures', load: () => account.tickers(filter) },
      prices: { name: 'Mark and index prices', load: () => account.prices(filter) },
      book: { name: 'Bids and asks', load: readBook },
      funding: found.market === 'perpetual' ? payments : undefined,
    });
    const summary = sections.summary?.items.find((ticker) => ticker.symbol === found.symbol);
    const price = sections.prices?.items.find((ticker) => ticker.symbol === found.symbol);
    const ticker = price ? { ...summary, ...price } : summary;
    const book = sections.book?.items[0];
    const orderbook = book && presentOrderBook(book, depth);
    return {
      symbol: found.symbol,
      market: found.market,
      price: ticker && toTable([tickerRow(ticker)]),
      orderbook,
      funding_history: sections.funding && toTable(sections.funding.items.map(fundingLayout.toRow)),
      ...trust,
      warnings: [...trust.warnings, ...(orderbook?.warnings ?? [])],
    };
  },
});

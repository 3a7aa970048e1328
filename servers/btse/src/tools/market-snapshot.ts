import { wholeListing } from '@marketglass/markets/listing';
import { nameField } from '@marketglass/toolkit/fields';
import { trustOutput } from '@marketglass/toolkit/paging';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import { fundingLayout } from '@marketglass/tools/funding';
import { marketField } from '@marketglass/tools/market-fields';
import { orderBookOutput, presentOrderBook } from '@marketglass/tools/order-book';
import { tickerRow } from '@marketglass/tools/tickers';
import { book as bookRoute, both, funding, prices, recentFunding, tickers } from '@marketglass/venue-btse/endpoints';
import { listFunding } from '@marketglass/venue-btse/funding';
import { listPrices, listTickers, readOrderBook } from '@marketglass/venue-btse/market-data';
import { productOf } from '@marketglass/venue-btse/markets';
import { z } from 'zod';
import { accountTool } from './account-tool.ts';
import { countField } from './fields.ts';
import { loadSections } from './sections.ts';

export const marketSnapshot = accountTool({
  name: 'btse_market_snapshot',
  title: 'BTSE market snapshot',
  description:
    'One market at a glance: prices and 24-hour figures, the top of the book and, for a perpetual, recent funding. ' +
    'A section that fails is left out and named. No key needed.',
  routes: [tickers, bookRoute, recentFunding, funding, ...both(prices)],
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
    const readBook = () => readOrderBook(account, found, depth).then((book) => wholeListing([book], book.asOf));
    const payments = { name: 'Funding rates', load: () => listFunding(account, found, funding_count) };
    const { sections, trust } = await loadSections({
      summary: { name: 'The 24-hour figures', load: () => listTickers(account, filter) },
      prices: { name: 'Mark and index prices', load: () => listPrices(account, filter) },
      book: { name: 'Bids and asks', load: readBook },
      funding: found.market === 'perpetual' ? payments : undefined,
    });
    const [summary, price] = [sections.summary, sections.prices].map((listing) =>
      listing?.items.find((ticker) => ticker.symbol === found.symbol),
    );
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

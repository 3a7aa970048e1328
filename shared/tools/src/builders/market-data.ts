import type {
  FundingRates,
  MarketQuery,
  Markets,
  OrderBooks,
  PastFunding,
  Tickers,
  Trades,
} from '@marketglass/markets/capabilities';
import type { Market, MarketKind } from '@marketglass/markets/model/market';
import type { Ticker } from '@marketglass/markets/model/market-data';
import type { OrderFilter } from '@marketglass/markets/model/order';
import { searchMarkets } from '@marketglass/markets/search';
import type { Venue } from '@marketglass/markets/venue';
import { nameField } from '@marketglass/toolkit/fields';
import { type PageRequest, pageInput } from '@marketglass/toolkit/paging';
import type { Row } from '@marketglass/toolkit/table';
import { fundingOutput, presentFunding, presentFundingBySize } from '../funding.ts';
import { countField, marketField, spanInput, symbolAsList, symbolsField } from '../market-fields.ts';
import { marketsOutput, presentMarkets } from '../markets.ts';
import { orderBookOutput, presentOrderBook } from '../order-book.ts';
import { presentTickers, tickersOutput } from '../tickers.ts';
import { presentTrades, tradesOutput } from '../trades.ts';
import { capabilityTool, type PageArguments, pageOf, type ToolOptions } from './capability-tool.ts';

interface SearchOptions<Listed> extends ToolOptions<{ query?: string; market?: MarketKind } & PageArguments> {
  /** Replaces the columns that follow a market's symbol, type and assets. */
  columns?(market: Listed): Row;
}

export function searchMarketsTool<Listed extends Market>(
  venue: Venue<Markets<Listed>>,
  options: SearchOptions<NoInfer<Listed>> = {},
) {
  return capabilityTool(venue, options, {
    name: `${venue.id}_search_markets`,
    title: 'Markets',
    description: `Finds markets on ${venue.name} by coin or symbol.`,
    routes: venue.routes.markets,
    input: { query: nameField.optional(), market: marketField, ...pageInput },
    output: marketsOutput,
    example: { query: 'btc' },
    run: async ({ query, market, ...page }, account) =>
      presentMarkets(await searchMarkets(venue.name, account, query, market), pageOf(page), options.columns),
  });
}

/** Tickers asked for by `symbols` keep the venue's order. Others are sorted by symbol. */
export function tickersTool(
  venue: Venue<Tickers>,
  options: ToolOptions<OrderFilter & { symbols?: string[] } & PageArguments> = {},
) {
  const input = options.input ?? { symbols: symbolsField.optional(), market: marketField, ...pageInput };
  return capabilityTool(venue, options, {
    name: `${venue.id}_get_tickers`,
    title: 'Tickers',
    description: `Prices on ${venue.name} with 24-hour change and volume: of symbols, or of all markets.`,
    routes: venue.routes.tickers,
    input,
    translate: input.symbols ? symbolAsList : undefined,
    output: tickersOutput,
    example: {},
    async run({ limit, cursor, ...filter }, account) {
      const listing = await account.tickers(filter);
      const rank = filter.symbols && ((ticker: Ticker) => listing.items.indexOf(ticker));
      return presentTickers(listing, pageOf({ limit, cursor }), rank);
    },
  });
}

export function orderBookTool(venue: Venue<OrderBooks>, options: ToolOptions<MarketQuery & { depth: number }> = {}) {
  return capabilityTool(venue, options, {
    name: `${venue.id}_get_order_book`,
    title: 'Order book',
    description: 'Best bids and asks, with the spread and the depth of the levels shown.',
    routes: venue.routes.orderBook,
    input: { symbol: nameField, market: marketField, depth: countField(20, 50) },
    output: orderBookOutput,
    example: { symbol: 'BTC/USDT', depth: 10 },
    run: async ({ depth, ...query }, account) => presentOrderBook(await account.orderBook(query, depth), depth),
  });
}

export function tradesTool(venue: Venue<Trades>, options: ToolOptions<MarketQuery & PageRequest> = {}) {
  return capabilityTool(venue, options, {
    name: `${venue.id}_get_trades`,
    title: 'Recent trades',
    description: "A market's latest public trades, newest first. side is the taker's.",
    routes: venue.routes.trades,
    input: { symbol: nameField, market: marketField, limit: countField(50, 100) },
    output: tradesOutput,
    example: { symbol: 'BTC/USDT', limit: 10 },
    run: async ({ limit, cursor, ...query }, account) =>
      presentTrades(await account.trades(query, limit), { limit, cursor }),
  });
}

export function fundingRatesTool(
  venue: Venue<FundingRates>,
  options: ToolOptions<{ symbols?: string[] } & PageArguments> = {},
) {
  return capabilityTool(venue, options, {
    name: `${venue.id}_get_funding_rates`,
    title: 'Funding now',
    description:
      "The next funding of perpetuals, largest first, annualised by each one's interval. Longs pay a positive rate.",
    routes: venue.routes.fundingRates,
    input: { symbols: symbolsField.optional(), ...pageInput },
    translate: symbolAsList,
    output: fundingOutput,
    example: {},
    run: async ({ symbols, ...page }, account) =>
      presentFundingBySize(await account.fundingRates(symbols), pageOf(page)),
  });
}

export function fundingHistoryTool(
  venue: Venue<PastFunding>,
  options: ToolOptions<{ symbol: string; start?: number; end?: number } & PageArguments> = {},
) {
  return capabilityTool(venue, options, {
    name: `${venue.id}_get_funding_history`,
    title: 'Funding history',
    description: "A perpetual's past funding rates, newest first.",
    routes: venue.routes.fundingHistory,
    input: { symbol: nameField, ...spanInput, ...pageInput },
    output: fundingOutput,
    example: { symbol: 'BTCUSDT' },
    run: async ({ limit, cursor, ...query }, account) =>
      presentFunding(await account.fundingHistory(query), pageOf({ limit, cursor })),
  });
}

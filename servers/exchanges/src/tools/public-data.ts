import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput } from '@marketglass/toolkit/paging';
import {
  CANDLES_USAGE,
  candlesTool,
  fundingHistoryTool,
  marketField,
  openInterestTool,
  orderBookTool,
  searchMarketsTool,
  spanInput,
  tradesTool,
} from '@marketglass/tools';
import { getFundingRates } from './get-funding-rates.ts';
import { getTickers } from './get-tickers.ts';
import { onAnyExchange } from './on-any-exchange.ts';

export const publicDataTools = [
  onAnyExchange('markets', (venue) =>
    searchMarketsTool(venue, {
      name: 'exchanges_search_markets',
      description: "Finds an exchange's markets by coin or symbol.",
      input: { query: nameField.optional(), market: marketField, ...barePageInput },
    }),
  ),
  getTickers,
  onAnyExchange('orderBook', (venue) => orderBookTool(venue, { name: 'exchanges_get_order_book' })),
  onAnyExchange('trades', (venue) => tradesTool(venue, { name: 'exchanges_get_trades' })),
  onAnyExchange('candles', (venue) =>
    candlesTool(venue, { name: 'exchanges_get_candles', description: `Candles of one market. ${CANDLES_USAGE}` }),
  ),
  getFundingRates,
  onAnyExchange('fundingHistory', (venue) =>
    fundingHistoryTool(venue, {
      name: 'exchanges_get_funding_history',
      description: "A perpetual's past funding rates, newest first; 30 days by default.",
      input: { symbol: nameField, ...spanInput, ...barePageInput },
    }),
  ),
  onAnyExchange('openInterest', (venue) => openInterestTool(venue, { name: 'exchanges_get_open_interest' })),
];

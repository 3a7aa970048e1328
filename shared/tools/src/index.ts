export { balanceLayout } from './balances.ts';
export {
  balancesTool,
  fillsTool,
  openOrdersTool,
  orderHistoryTool,
  positionsTool,
  spanKeys,
} from './builders/account.ts';
export { CANDLES_USAGE, candlesTool } from './builders/candles.ts';
export { indicatorsTool } from './builders/indicators.ts';
export {
  fundingHistoryTool,
  fundingRatesTool,
  orderBookTool,
  searchMarketsTool,
  tickersTool,
  tradesTool,
} from './builders/market-data.ts';
export { openInterestTool } from './builders/open-interest.ts';
export { correlationsTool, screenTool } from './builders/screen.ts';
export { venueTool } from './builders/venue-tool.ts';
export { fundingBySizeLayout, fundingLayout, fundingOutput, presentFunding } from './funding.ts';
export { type ListingLayout, presentListing } from './listing.ts';
export { countField, marketField, orderFilterInput, spanInput, symbolAsList, symbolsField } from './market-fields.ts';
export { matchingOrders, orderMatchInput, withDistances } from './open-orders.ts';
export { orderBookOutput, presentOrderBook } from './order-book.ts';
export { orderLayout, orderRow, ordersOutput, presentOrders } from './orders.ts';
export { pineGuide } from './pine/guide-resource.ts';
export { accountListTools } from './portfolio/account-lists.ts';
export { portfolioTools } from './portfolio/tools.ts';
export { positionLayout, positionsOutput, presentPositions, withStopCover } from './positions.ts';
export { type Sourced, sourcedLayout, sourcedRow } from './sourced.ts';
export { presentTickers, tickerRow, tickersOutput } from './tickers.ts';

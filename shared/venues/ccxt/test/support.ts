import { connect } from '@marketglass/testing/connect';
import { defineServer } from '@marketglass/toolkit/server';
import {
  candlesTool,
  fundingHistoryTool,
  openInterestTool,
  orderBookTool,
  searchMarketsTool,
  tickersTool,
  tradesTool,
} from '@marketglass/tools';
import { loadCcxtSimulator, publicVenue } from '../src/index.ts';

const BUILDERS = {
  markets: searchMarketsTool,
  tickers: tickersTool,
  book: orderBookTool,
  trades: tradesTool,
  candles: candlesTool,
  funding: fundingHistoryTool,
  interest: openInterestTool,
};

/** An MCP client on one exchange's public data. Each tool is named by its key in `BUILDERS`. */
export function connectTo(id, setup = {}, own = undefined) {
  const venue = publicVenue(id, own);
  const tools = Object.entries(BUILDERS).map(([name, build]) => build(venue, { name }));
  const words = { name: id, title: id, instructions: id };
  return connect(defineServer({ ...words, variables: [], loadSimulator: loadCcxtSimulator, tools, checks: [] }), setup);
}

import type { Capabilities } from '@marketglass/markets/capabilities';
import type { Venue } from '@marketglass/markets/venue';
import type { Tool } from '@marketglass/toolkit/tool';
import {
  balancesTool,
  candlesTool,
  fillsTool,
  fundingHistoryTool,
  fundingRatesTool,
  openInterestTool,
  openOrdersTool,
  orderBookTool,
  orderHistoryTool,
  positionsTool,
  searchMarketsTool,
  tickersTool,
  tradesTool,
} from '@marketglass/tools';
import { equityTool, keyPermissionsTool, ledgerTool } from './portfolio-tools.ts';
import type { ReadSpec, ResultShape } from './spec.ts';

interface SharedRead extends ResultShape, Pick<ReadSpec, 'isNeverEmpty' | 'isIndivisible'> {
  build(venue: Venue<Capabilities>): Tool<unknown>;
}

const MARKET = ['symbol', 'market'];
const ID = ['id', 'market'];

/** The shared tool through which the suite reads each capability. Orders and positions are read without each other or prices. */
export const SHARED_READS: Record<keyof Capabilities, SharedRead> = {
  openOrders: {
    build: (venue) => openOrdersTool({ ...venue, routes: { openOrders: venue.routes.openOrders } }),
    table: 'orders',
    keyColumns: ID,
    figure: 'quantity',
  },
  orderHistory: { build: orderHistoryTool, table: 'orders', keyColumns: ID, figure: 'quantity' },
  fills: { build: fillsTool, table: 'fills', keyColumns: ID, figure: 'quantity' },
  positions: {
    build: (venue) => positionsTool({ ...venue, routes: { positions: venue.routes.positions } }),
    table: 'positions',
    keyColumns: [...MARKET, 'side'],
    figure: 'quantity',
  },
  balances: { build: balancesTool, table: 'balances', keyColumns: ['wallet', 'asset'], figure: 'total' },
  equity: { build: equityTool, table: 'rows', keyColumns: ['wallet', 'asset'], figure: 'quantity', isSummed: true },
  ledger: {
    build: ledgerTool,
    table: 'rows',
    keyColumns: ['id', 'time', 'type', 'asset', 'wallet'],
    figure: 'amount',
    isSummed: true,
  },
  keyPermissions: { build: keyPermissionsTool, table: 'rows', keyColumns: [], figure: 'can_trade' },
  // A market that was dropped from the list would look unlisted to every other read.
  markets: {
    build: searchMarketsTool,
    table: 'markets',
    keyColumns: MARKET,
    figure: 'contract_size',
    isIndivisible: true,
  },
  tickers: { build: tickersTool, table: 'tickers', keyColumns: MARKET, figure: 'volume' },
  orderBook: { build: orderBookTool, table: 'bids', keyColumns: [], figure: 'quantity', isIndivisible: true },
  trades: { build: tradesTool, table: 'trades', keyColumns: ['id'], figure: 'quantity' },
  fundingRates: { build: fundingRatesTool, table: 'funding', keyColumns: ['symbol'], figure: 'rate' },
  // A backtest would take a dropped payment for one that was never due.
  fundingHistory: {
    build: fundingHistoryTool,
    table: 'funding',
    keyColumns: ['time'],
    figure: 'rate',
    isIndivisible: true,
  },
  openInterest: { build: openInterestTool, table: 'open_interest', keyColumns: ['symbol'], figure: 'quantity' },
  candles: {
    build: candlesTool,
    table: 'candles',
    keyColumns: ['time'],
    figure: 'volume',
    isIndivisible: true,
    isNeverEmpty: true,
  },
};

export const CAPABILITIES = Object.keys(SHARED_READS) as (keyof Capabilities)[];

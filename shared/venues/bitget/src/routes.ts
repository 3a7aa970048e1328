import { BALANCE_ENDPOINTS } from './account/balances.ts';
import { FILL_ENDPOINTS, ORDER_HISTORY_ENDPOINTS } from './account/history.ts';
import { unifiedInfo } from './account/key-permissions.ts';
import { LEDGER_ENDPOINTS } from './account/ledger.ts';
import { OPEN_ORDER_ENDPOINTS } from './account/open-orders.ts';
import { POSITION_ENDPOINTS } from './account/positions.ts';
import { classicInfo, MODE_ENDPOINTS } from './account/session.ts';
import { CANDLE_ENDPOINTS, REFERENCE_PRICE_ENDPOINTS } from './market/candle-feed.ts';
import { FUNDING_RATE_ENDPOINTS } from './market/funding.ts';
import { FUNDING_HISTORY_ENDPOINTS } from './market/funding-payments.ts';
import { MARKET_ENDPOINTS } from './market/markets.ts';
import { ORDER_BOOK_ENDPOINTS } from './market/order-book.ts';
import { OPEN_INTEREST_ENDPOINTS, RATIO_ENDPOINTS } from './market/positioning.ts';
import { serverTime } from './market/server-time.ts';
import { TICKER_ENDPOINTS } from './market/tickers.ts';
import { TRADE_ENDPOINTS } from './market/trades.ts';

/** Any read of an account may need the account's mode, Bitget's clock and the markets that a symbol names. */
const SESSION_ENDPOINTS = [...MODE_ENDPOINTS, serverTime, ...MARKET_ENDPOINTS];

/** The routes that each read may reach. Together they are the allow-list. */
export const ROUTES = {
  markets: MARKET_ENDPOINTS,
  tickers: [...MARKET_ENDPOINTS, ...TICKER_ENDPOINTS],
  orderBook: [...MARKET_ENDPOINTS, ...ORDER_BOOK_ENDPOINTS],
  trades: [...MARKET_ENDPOINTS, ...TRADE_ENDPOINTS],
  candles: [...MARKET_ENDPOINTS, ...CANDLE_ENDPOINTS, ...FUNDING_HISTORY_ENDPOINTS],
  lastPriceCandles: [...MARKET_ENDPOINTS, ...CANDLE_ENDPOINTS],
  anyPriceCandles: [...MARKET_ENDPOINTS, ...CANDLE_ENDPOINTS, ...REFERENCE_PRICE_ENDPOINTS],
  fundingRates: [...MARKET_ENDPOINTS, ...FUNDING_RATE_ENDPOINTS],
  fundingHistory: [...MARKET_ENDPOINTS, ...FUNDING_HISTORY_ENDPOINTS],
  openInterest: [...MARKET_ENDPOINTS, ...OPEN_INTEREST_ENDPOINTS],
  longShortRatios: [...MARKET_ENDPOINTS, ...Object.values(RATIO_ENDPOINTS)],
  openOrders: [...SESSION_ENDPOINTS, ...OPEN_ORDER_ENDPOINTS],
  orderHistory: [...SESSION_ENDPOINTS, ...ORDER_HISTORY_ENDPOINTS],
  fills: [...SESSION_ENDPOINTS, ...FILL_ENDPOINTS],
  positions: [...SESSION_ENDPOINTS, ...Object.values(POSITION_ENDPOINTS)],
  balances: [...SESSION_ENDPOINTS, ...BALANCE_ENDPOINTS],
  equity: [...SESSION_ENDPOINTS, ...BALANCE_ENDPOINTS],
  ledger: [...SESSION_ENDPOINTS, ...LEDGER_ENDPOINTS],
  keyPermissions: [classicInfo, unifiedInfo, serverTime],
};

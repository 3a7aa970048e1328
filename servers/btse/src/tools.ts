import { accountOverview } from './tools/account-overview.ts';
import { getAccountFees } from './tools/get-account-fees.ts';
import { getFundingHistory } from './tools/get-funding-history.ts';
import { getLeverage } from './tools/get-leverage.ts';
import { getMarketSummary } from './tools/get-market-summary.ts';
import { getOhlcv } from './tools/get-ohlcv.ts';
import { getOpenOrders } from './tools/get-open-orders.ts';
import { getOrder } from './tools/get-order.ts';
import { getOrderbook } from './tools/get-orderbook.ts';
import { getPositions } from './tools/get-positions.ts';
import { getPrice } from './tools/get-price.ts';
import { getRiskLimit } from './tools/get-risk-limit.ts';
import { getTradeHistory } from './tools/get-trade-history.ts';
import { getTrades } from './tools/get-trades.ts';
import { getWalletBalance } from './tools/get-wallet-balance.ts';
import { getWalletHistory } from './tools/get-wallet-history.ts';
import { listAccounts } from './tools/list-accounts.ts';
import { marketSnapshot } from './tools/market-snapshot.ts';
import { positionRisk } from './tools/position-risk.ts';

export const tools = [
  getOpenOrders,
  listAccounts,
  accountOverview,
  getOrder,
  getPositions,
  positionRisk,
  getWalletBalance,
  getWalletHistory,
  getTradeHistory,
  getAccountFees,
  getLeverage,
  getRiskLimit,
  marketSnapshot,
  getMarketSummary,
  getPrice,
  getOrderbook,
  getTrades,
  getOhlcv,
  getFundingHistory,
];

import { portfolioTools } from '@marketglass/tools';
import { btse } from '@marketglass/venue-btse';
import { accountOverview } from './tools/account-overview.ts';
import { getAccountFees } from './tools/get-account-fees.ts';
import { getFundingHistory } from './tools/get-funding-history.ts';
import { getLeverage } from './tools/get-leverage.ts';
import { getOrder } from './tools/get-order.ts';
import { getPrice } from './tools/get-price.ts';
import { getRiskLimit } from './tools/get-risk-limit.ts';
import { getWalletHistory } from './tools/get-wallet-history.ts';
import { listAccounts } from './tools/list-accounts.ts';
import { marketSnapshot } from './tools/market-snapshot.ts';
import { positionRisk } from './tools/position-risk.ts';
import { getOpenOrders, getPositions, getTradeHistory, getWalletBalance } from './tools/shared-account.ts';
import { getMarketSummary, getOhlcv, getOrderbook, getTrades } from './tools/shared-market-data.ts';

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
  ...portfolioTools('btse', [btse]),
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

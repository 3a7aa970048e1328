import type { CcxtApi } from '@marketglass/gate/ccxt-client';
import { KEEP } from '@marketglass/store/cache';
import { RefusedTime, readFailure } from './failures.ts';
import { fundingWalletLogReply, logReply } from './replies/ledger.ts';
import {
  instrumentsReply,
  klineReply,
  paymentsReply,
  statesAllTerms,
  tickersReply,
  timeReply,
} from './replies/market.ts';
import { executionsReply, ordersReply, positionsReply, spreadOrdersReply, strategiesReply } from './replies/trading.ts';
import {
  accountReply,
  earnReply,
  fundingWalletReply,
  keyReply,
  overviewReply,
  walletReply,
} from './replies/wallets.ts';

const open = { api: 'bybit', method: 'GET' } as const;
const signed = { ...open, signed: true, secretFields: ['X-BAPI-API-KEY', 'X-BAPI-SIGN'], keepMs: KEEP.live };

export const endpoints = {
  time: { ...open, path: '/v5/market/time', reply: timeReply },
  instruments: {
    ...open,
    path: '/v5/market/instruments-info',
    reply: instrumentsReply,
    keepMs: KEEP.markets,
    isPlausible: statesAllTerms,
  },
  tickers: { ...open, path: '/v5/market/tickers', reply: tickersReply, keepMs: KEEP.live },
  klines: { ...open, path: '/v5/market/kline', reply: klineReply },
  payments: { ...open, path: '/v5/market/funding/history', reply: paymentsReply },
  key: { ...signed, path: '/v5/user/query-api', reply: keyReply, perSecond: 10 },
  account: { ...signed, path: '/v5/account/info', reply: accountReply },
  wallet: { ...signed, path: '/v5/account/wallet-balance', reply: walletReply, perSecond: 50 },
  fundingWallet: {
    ...signed,
    path: '/v5/asset/transfer/query-account-coins-balance',
    reply: fundingWalletReply,
    perSecond: 5,
  },
  earn: { ...signed, path: '/v5/earn/position', reply: earnReply, perSecond: 10 },
  overview: { ...signed, path: '/v5/asset/asset-overview', reply: overviewReply },
  positions: { ...signed, path: '/v5/position/list', reply: positionsReply, perSecond: 50 },
  orders: { ...signed, path: '/v5/order/realtime', reply: ordersReply, perSecond: 50 },
  spreadOrders: { ...signed, path: '/v5/spread/order/realtime', reply: spreadOrdersReply, perSecond: 50 },
  strategies: { ...signed, path: '/v5/strategy/list', reply: strategiesReply, perSecond: 50 },
  executions: { ...signed, path: '/v5/execution/list', reply: executionsReply, perSecond: 50 },
  log: { ...signed, path: '/v5/account/transaction-log', reply: logReply, perSecond: 25 },
  contractLog: { ...signed, path: '/v5/account/contract-transaction-log', reply: logReply, perSecond: 10 },
  fundingWalletLog: { ...signed, path: '/v5/asset/fundinghistory', reply: fundingWalletLogReply, perSecond: 10 },
};

export const api: CcxtApi = {
  id: 'bybit',
  name: 'Bybit',
  baseUrl: { variable: 'BYBIT_API_BASE_URL', default: 'https://api.bybit.com' },
  endpoints: Object.values(endpoints),
  rateWindows: [{ weight: 600, seconds: 5 }],
  readFailure,
  timeRefusal: { matches: (error) => error instanceof RefusedTime, timeRoute: endpoints.time },
  loadExchange: async () => (await import('./ccxt.ts')).bybit,
  locate: (endpoint) => ({ path: endpoint.path.slice(1), section: [endpoint.signed ? 'private' : 'public'] }),
};

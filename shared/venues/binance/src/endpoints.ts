import type { Endpoint } from '@marketglass/gate/api';
import { isUneven } from '@marketglass/gate/rows';
import { KEEP } from '@marketglass/store/cache';
import type { z } from 'zod';
import * as candleRoutes from './candle-api.ts';
import { statesAllTerms } from './replies/candle-source.ts';
import * as ledger from './replies/ledger.ts';
import * as market from './replies/market.ts';
import * as trading from './replies/trading.ts';
import * as wallets from './replies/wallets.ts';

/** Makes the GET routes of one API, each from its path, its weight and its reply. */
function routesOf(api: string) {
  const open = <Data>(path: string, weight: number, reply: z.ZodType<Data>): Endpoint<Data> => ({
    api,
    method: 'GET',
    path,
    weight,
    reply,
    keepMs: KEEP.live,
  });
  const signed: typeof open = (...route) => ({
    ...open(...route),
    signed: true,
    secretFields: ['X-MBX-APIKEY', 'signature'],
  });
  const list: typeof open = (...route) => ({ ...open(...route), keepMs: KEEP.markets });
  const fundingTerms = (path: string): Endpoint<z.output<typeof market.fundingTermsReply>> => ({
    ...list(path, 1, market.fundingTermsReply),
    isPlausible: (rows) => !isUneven(rows, 'fundingIntervalHours'),
  });
  const time = (path: string) => ({ ...open(path, 1, market.timeReply), keepMs: 0 });
  // A long ledger's pages would stay in memory after they are summed.
  const income = (path: string, weight: number) => ({ ...signed(path, weight, ledger.incomeReply), keepMs: 0 });
  return { api, open, signed, list, fundingTerms, time, income };
}

const api = routesOf(candleRoutes.spotApi.id);
const sapi = routesOf('binance-wallet');
const fapi = routesOf(candleRoutes.futuresApi.id);
const dapi = routesOf('binance-coin-futures');
const eapi = routesOf('binance-options');
const papi = routesOf('binance-portfolio-margin');

export const spot = {
  ...candleRoutes.spot,
  time: api.time('/api/v3/time'),
  tickers: api.open('/api/v3/ticker/24hr', 80, market.tickersReply),
  wallet: api.signed('/api/v3/account', 20, wallets.spotReply),
  orders: api.signed('/api/v3/openOrders', 80, trading.ordersReply),
  fills: api.signed('/api/v3/myTrades', 20, trading.spotFillsReply),
};

/** The routes under /sapi. They share spot's host but not its rate limit. */
export const wallet = {
  time: sapi.time('/api/v3/time'),
  products: sapi.signed('/sapi/v1/account/info', 1, wallets.productsReply),
  restrictions: sapi.signed('/sapi/v1/account/apiRestrictions', 1, wallets.restrictionsReply),
  overview: sapi.signed('/sapi/v1/asset/wallet/balance', 60, wallets.overviewReply),
  funding: {
    ...sapi.signed('/sapi/v1/asset/get-funding-asset', 1, wallets.fundingWalletReply),
    method: 'POST',
    body: { format: 'form', fields: ['timestamp', 'recvWindow', 'signature'] },
  },
  flexibleEarn: sapi.signed('/sapi/v1/simple-earn/flexible/position', 150, wallets.flexibleEarnReply),
  lockedEarn: sapi.signed('/sapi/v1/simple-earn/locked/position', 150, wallets.lockedEarnReply),
  earnValue: sapi.signed('/sapi/v1/simple-earn/account', 150, wallets.earnValueReply),
  crossMargin: sapi.signed('/sapi/v1/margin/account', 10, wallets.crossMarginReply),
  isolatedMargin: sapi.signed('/sapi/v1/margin/isolated/account', 10, wallets.isolatedMarginReply),
  marginOrders: sapi.signed('/sapi/v1/margin/openOrders', 10, trading.ordersReply),
  marginFills: sapi.signed('/sapi/v1/margin/myTrades', 10, trading.spotFillsReply),
  marginFlow: sapi.signed('/sapi/v1/margin/capital-flow', 100, ledger.marginFlowReply),
  marginInterest: sapi.signed('/sapi/v1/margin/interestHistory', 1, ledger.interestReply),
  slicedSpotOrders: sapi.signed('/sapi/v1/algo/spot/openOrders', 1, trading.slicedOrdersReply),
  slicedFuturesOrders: sapi.signed('/sapi/v1/algo/futures/openOrders', 1, trading.slicedOrdersReply),
  deposits: sapi.signed('/sapi/v1/capital/deposit/hisrec', 1, ledger.depositsReply),
  withdrawals: { ...sapi.signed('/sapi/v1/capital/withdraw/history', 1, ledger.withdrawalsReply), perSecond: 10 },
} satisfies Record<string, Endpoint>;

/** USD-M futures. */
export const linear = {
  ...candleRoutes.futures,
  time: fapi.time('/fapi/v1/time'),
  tickers: fapi.open('/fapi/v1/ticker/24hr', 40, market.tickersReply),
  marks: fapi.open('/fapi/v1/premiumIndex', 10, market.marksReply),
  fundingTerms: fapi.fundingTerms('/fapi/v1/fundingInfo'),
  wallet: fapi.signed('/fapi/v3/account', 5, wallets.futuresWalletReply),
  positions: fapi.signed('/fapi/v3/positionRisk', 5, trading.positionsReply),
  symbolConfig: fapi.signed('/fapi/v1/symbolConfig', 5, trading.symbolConfigReply),
  orders: fapi.signed('/fapi/v1/openOrders', 40, trading.ordersReply),
  stops: fapi.signed('/fapi/v1/openAlgoOrders', 40, trading.stopOrdersReply),
  fills: fapi.signed('/fapi/v1/userTrades', 5, trading.futuresFillsReply),
  income: fapi.income('/fapi/v1/income', 30),
};

/** COIN-M futures. */
export const inverse = {
  time: dapi.time('/dapi/v1/time'),
  markets: { ...dapi.list('/dapi/v1/exchangeInfo', 1, market.inverseMarketsReply), isPlausible: statesAllTerms },
  klines: { ...linear.klines, api: dapi.api, path: '/dapi/v1/klines' },
  funding: { ...linear.funding, api: dapi.api, path: '/dapi/v1/fundingRate' },
  tickers: dapi.open('/dapi/v1/ticker/24hr', 40, market.tickersReply),
  marks: dapi.open('/dapi/v1/premiumIndex', 10, market.marksReply),
  fundingTerms: dapi.fundingTerms('/dapi/v1/fundingInfo'),
  wallet: dapi.signed('/dapi/v1/account', 5, wallets.futuresWalletReply),
  positions: dapi.signed('/dapi/v1/positionRisk', 1, trading.positionsReply),
  orders: dapi.signed('/dapi/v1/openOrders', 40, trading.ordersReply),
  stops: dapi.signed('/dapi/v1/openAlgoOrders', 40, trading.stopOrdersReply),
  fills: dapi.signed('/dapi/v1/userTrades', 5, trading.futuresFillsReply),
  income: dapi.income('/dapi/v1/income', 20),
};

export const options = {
  time: eapi.time('/eapi/v1/time'),
  markets: eapi.list('/eapi/v1/exchangeInfo', 1, market.optionMarketsReply),
  tickers: eapi.open('/eapi/v1/ticker', 5, market.tickersReply),
  wallet: eapi.signed('/eapi/v1/marginAccount', 3, wallets.optionsWalletReply),
  positions: eapi.signed('/eapi/v1/position', 5, trading.optionPositionsReply),
  orders: eapi.signed('/eapi/v1/openOrders', 40, trading.optionOrdersReply),
  fills: eapi.signed('/eapi/v1/userTrades', 5, trading.optionFillsReply),
  bills: eapi.signed('/eapi/v1/bill', 1, ledger.billsReply),
};

/** On portfolio margin, these take the place of the signed routes of cross margin and of both kinds of futures. */
export const portfolio = {
  wallet: papi.signed('/papi/v1/balance', 20, wallets.portfolioWalletReply),
  marginOrders: papi.signed('/papi/v1/margin/openOrders', 25, trading.ordersReply),
  marginFills: papi.signed('/papi/v1/margin/myTrades', 5, trading.spotFillsReply),
  marginInterest: papi.signed('/papi/v1/margin/marginInterestHistory', 1, ledger.interestReply),
};

export const portfolioLinear = {
  positions: papi.signed('/papi/v1/um/positionRisk', 5, trading.positionsReply),
  orders: papi.signed('/papi/v1/um/openOrders', 40, trading.ordersReply),
  stops: papi.signed('/papi/v1/um/algo/openAlgoOrders', 40, trading.stopOrdersReply),
  fills: papi.signed('/papi/v1/um/userTrades', 5, trading.futuresFillsReply),
  income: papi.income('/papi/v1/um/income', 30),
};

export const portfolioInverse = {
  positions: papi.signed('/papi/v1/cm/positionRisk', 1, trading.positionsReply),
  orders: papi.signed('/papi/v1/cm/openOrders', 40, trading.ordersReply),
  stops: papi.signed('/papi/v1/cm/conditional/openOrders', 40, trading.conditionalOrdersReply),
  fills: papi.signed('/papi/v1/cm/userTrades', 20, trading.futuresFillsReply),
  income: papi.income('/papi/v1/cm/income', 30),
};

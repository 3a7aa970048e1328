import { isRecord } from '@marketglass/core/collections';
import type { Endpoint } from '@marketglass/gate/api';
import { type Rows, rowsOf } from '@marketglass/gate/rows';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import * as account from './replies/account.ts';
import { oneOrMore } from './replies/fields.ts';
import * as market from './replies/market.ts';
import { marketList } from './replies/market-list.ts';
import { futuresOrder, spotOrder } from './replies/orders.ts';

const MARKET_DATA = '/public-api/market/v1';
const SPOT = '/spot/api/v3.3';
const SPOT_WALLET = '/spot/api/v3.2';
const WALLET = '/public-api/wallet/v1/user';
const FUTURES = '/futures/api/v2.3';

function publicRoute<Data>(path: string, reply: z.ZodType<Data>, keepMs: number = KEEP.live): Endpoint<Data> {
  return { api: 'btse', method: 'GET', path, perSecond: 15, reply, keepMs };
}

function signedRoute<Data>(path: string, reply: z.ZodType<Data>): Endpoint<Data> {
  return { ...publicRoute(path, reply), signed: true, secretFields: ['request-api', 'request-sign'] };
}

/** Markets v1 sends its answer under `data`. */
function marketDataRoute<Data>(path: string, data: z.ZodType<Data>, keepMs?: number): Endpoint<Data> {
  const reply = z.object({ data }).transform((body) => body.data as Data);
  return publicRoute(`${MARKET_DATA}/${path}`, reply, keepMs);
}

/** Wallet v1 allows fewer requests, and sends its rows under `data` or bare. */
function walletRoute<Row>(path: string, row: z.ZodType<Row>): Endpoint<Rows<Row>> {
  const reply = z.preprocess((body) => (isRecord(body) ? body.data : body), rowsOf(row));
  return { ...signedRoute(`${WALLET}/${path}`, reply), perSecond: 5 };
}

function onSpotAndFutures<Data>(make: (prefix: string) => Endpoint<Data>) {
  return { spot: make(SPOT), futures: make(FUTURES) };
}

export const markets = marketDataRoute('markets', marketList, KEEP.markets);
export const klines = marketDataRoute('klines', z.array(market.kline), 0);
export const time = publicRoute(`${SPOT}/time`, market.clock, 0);
export const tickers = marketDataRoute('ticker/24hr', rowsOf(market.ticker));
export const prices = onSpotAndFutures((prefix) => publicRoute(`${prefix}/price`, rowsOf(market.price)));
export const book = marketDataRoute('orderbook', market.book);
export const trades = marketDataRoute('trades', rowsOf(market.trade));
export const recentFunding = marketDataRoute('recentFundingHistory', z.array(market.fundingPayment));
export const funding = publicRoute(`${FUTURES}/funding_history`, market.fundingBySymbol);
export const riskTiers = publicRoute(
  `${FUTURES}/market/risk_limit`,
  z.object({ data: rowsOf(market.riskTier) }).transform(({ data }) => data),
  KEEP.markets,
);

export const openOrders = {
  spot: signedRoute(`${SPOT}/user/open_orders`, rowsOf(spotOrder)),
  futures: signedRoute(`${FUTURES}/user/open_orders`, rowsOf(futuresOrder)),
};
export const order = {
  spot: signedRoute(`${SPOT}/order`, oneOrMore(spotOrder)),
  futures: signedRoute(`${FUTURES}/order`, oneOrMore(futuresOrder)),
};
export const fills = {
  spot: signedRoute(`${SPOT}/user/trade_history`, account.fillsOn('spot')),
  futures: signedRoute(`${FUTURES}/user/trade_history`, account.fillsOn('futures')),
};
export const fees = onSpotAndFutures((prefix) => signedRoute(`${prefix}/user/fees`, oneOrMore(account.fee)));
export const wallets = {
  spot: walletRoute('assets', account.spotBalance),
  futures: signedRoute(`${FUTURES}/user/wallet`, rowsOf(account.futuresWallet)),
};
export const investments = signedRoute(`${SPOT}/invest/orders`, rowsOf(account.investment));
export const walletHistory = walletRoute('walletHistory', account.walletEntry);
export const ledgers = {
  spot: signedRoute(`${SPOT_WALLET}/user/wallet_history`, rowsOf(account.ledgerEntry)),
  futures: signedRoute(`${FUTURES}/user/wallet_history`, rowsOf(account.ledgerEntry)),
};
export const positions = signedRoute(`${FUTURES}/user/positions`, rowsOf(account.position));
export const leverage = signedRoute(`${FUTURES}/leverage`, oneOrMore(account.leverage));
export const riskLimit = signedRoute(`${FUTURES}/risk_limit`, account.riskLimit);

import { isRecord } from '@marketglass/core/collections';
import type { Endpoint } from '@marketglass/gate/api';
import type { CcxtApi } from '@marketglass/gate/ccxt-client';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import { NonceRefused, readFailure } from './failures.ts';
import { btseKlines, btseMarkets, btsePublicApi, btseRecentFunding, marketData } from './public-api.ts';
import * as account from './replies/account.ts';
import * as market from './replies/market.ts';
import { futuresOrder, spotOrder } from './replies/orders.ts';
import { oneOrMore, type Rows, rowsOf } from './rows.ts';

const SPOT = '/spot/api/v3.3';
const SPOT_WALLET = '/spot/api/v3.2';
const WALLET = '/public-api/wallet/v1/user';
const FUTURES = '/futures/api/v2.3';

function open<Data>(path: string, reply: z.ZodType<Data>, keepMs: number = KEEP.live): Endpoint<Data> {
  return { api: 'btse', method: 'GET', path, perSecond: 15, reply, keepMs };
}

function signed<Data>(path: string, reply: z.ZodType<Data>): Endpoint<Data> {
  return { ...open(path, reply), signed: true };
}

/** Wallet v1 allows fewer requests, and sends its rows under `data` or bare. */
function walletRoute<Row>(path: string, row: z.ZodType<Row>): Endpoint<Rows<Row>> {
  const reply = z.preprocess((body) => (isRecord(body) ? body.data : body), rowsOf(row));
  return { ...signed(`${WALLET}/${path}`, reply), perSecond: 5 };
}

function onBoth<Data>(make: (prefix: string) => Endpoint<Data>) {
  return { spot: make(SPOT), futures: make(FUTURES) };
}

export const markets = btseMarkets;
export const klines = btseKlines;
export const time = open(`${SPOT}/time`, market.clock, 0);
export const tickers = marketData('ticker/24hr', rowsOf(market.ticker), KEEP.live);
export const prices = onBoth((prefix) => open(`${prefix}/price`, rowsOf(market.price)));
export const book = marketData('orderbook', market.book, KEEP.live);
export const trades = marketData('trades', rowsOf(market.trade), KEEP.live);
export const recentFunding = btseRecentFunding;
export const funding = open(`${FUTURES}/funding_history`, market.fundingBySymbol);
export const riskTiers = open(
  `${FUTURES}/market/risk_limit`,
  z.object({ data: rowsOf(market.riskTier) }).transform(({ data }) => data),
  KEEP.markets,
);

export const openOrders = {
  spot: signed(`${SPOT}/user/open_orders`, rowsOf(spotOrder)),
  futures: signed(`${FUTURES}/user/open_orders`, rowsOf(futuresOrder)),
};
export const order = {
  spot: signed(`${SPOT}/order`, oneOrMore(spotOrder)),
  futures: signed(`${FUTURES}/order`, oneOrMore(futuresOrder)),
};
export const fills = onBoth((prefix) => signed(`${prefix}/user/trade_history`, rowsOf(account.fill)));
export const fees = onBoth((prefix) => signed(`${prefix}/user/fees`, oneOrMore(account.fee)));
export const wallets = {
  spot: walletRoute('assets', account.spotBalance),
  futures: signed(`${FUTURES}/user/wallet`, rowsOf(account.futuresWallet)),
};
export const walletHistory = walletRoute('walletHistory', account.walletEntry);
export const ledgers = {
  spot: signed(`${SPOT_WALLET}/user/wallet_history`, rowsOf(account.ledgerEntry)),
  futures: signed(`${FUTURES}/user/wallet_history`, rowsOf(account.ledgerEntry)),
};
export const positions = signed(`${FUTURES}/user/positions`, rowsOf(account.position));
export const leverage = signed(`${FUTURES}/leverage`, oneOrMore(account.leverage));
export const riskLimit = signed(`${FUTURES}/risk_limit`, account.riskLimit);

export const both = (pair: { spot: Endpoint; futures: Endpoint }) => [pair.spot, pair.futures];

export const liveApi: CcxtApi = {
  ...btsePublicApi,
  endpoints: [
    markets,
    klines,
    time,
    tickers,
    book,
    trades,
    recentFunding,
    funding,
    walletHistory,
    riskTiers,
    positions,
    leverage,
    riskLimit,
    ...[prices, openOrders, order, fills, fees, wallets, ledgers].flatMap(both),
  ],
  readFailure,
  timeRefusal: {
    matches: (error) => error instanceof NonceRefused,
    timeRoute: time,
    advice: 'Turn on automatic time (NTP), and give this server a key that no other program uses.',
  },
  locate: ({ path, signed }) => ({ path: path.slice(1), section: [signed ? 'private' : 'public'] }),
};

export const testnetApi: CcxtApi = { ...liveApi, baseUrl: { ...liveApi.baseUrl, default: 'https://testapi.btse.io' } };

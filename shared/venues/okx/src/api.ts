import type { Endpoint } from '@marketglass/gate/api';
import type { CcxtApi } from '@marketglass/gate/ccxt-client';
import { epochMs } from '@marketglass/gate/reply-fields';
import { isUneven, type Rows, rowsOf } from '@marketglass/gate/rows';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import * as account from './account/replies.ts';
import { isRefusal, readFailure, TIME_EXPIRED } from './failures.ts';
import * as market from './market/replies.ts';

const PREFIX = '/api/v5/';
const SECRET_HEADERS = ['OK-ACCESS-KEY', 'OK-ACCESS-PASSPHRASE', 'OK-ACCESS-SIGN'];

/** OKX limits each route by itself, and states the limit as requests in two seconds. */
function publicRoute<Data>(path: string, limit: number, data: z.ZodType<Data>, keepMs = 0): Endpoint<Data> {
  const reply = z.object({ code: z.literal('0'), data }).transform((body) => body.data as Data);
  return { api: 'okx', method: 'GET', path: PREFIX + path, perSecond: limit / 2, reply, keepMs };
}

function signedRoute<Data>(path: string, limit: number, data: z.ZodType<Data>): Endpoint<Data> {
  return { ...publicRoute(path, limit, data, KEEP.live), signed: true, secretFields: SECRET_HEADERS };
}

/** A single answer also comes as a list. */
const onlyRow = <Row>(row: z.ZodType<Row>) => z.tuple([row]).transform(([first]) => first as Row);

const time = publicRoute('public/time', 10, onlyRow(z.object({ ts: epochMs }).transform(({ ts }) => ts)));
export const instruments: Endpoint<Rows<market.InstrumentRow | null>> = {
  ...publicRoute('public/instruments', 20, rowsOf(market.instrumentRow), KEEP.markets),
  isPlausible({ rows }) {
    const listed = rows.filter((row) => row !== null).filter(({ state }) => state !== 'preopen');
    const dated = listed.filter(({ instType }) => instType === 'FUTURES' || instType === 'OPTION');
    return !isUneven(listed, 'tickSz', 'lotSz', 'listTime') && dated.every(({ expTime }) => expTime !== null);
  },
};
export const underlyings = publicRoute('public/underlying', 20, z.array(z.array(z.string())), KEEP.markets);
export const tickers = publicRoute('market/tickers', 20, rowsOf(market.tickerRow), KEEP.live);
export const fundingRates = publicRoute('public/funding-rate', 10, rowsOf(market.fundingRow), KEEP.live);
export const payments = publicRoute('public/funding-rate-history', 10, z.array(market.paymentRow), KEEP.live);
export const recentCandles = publicRoute('market/candles', 40, z.array(market.candleRow));
export const olderCandles = publicRoute('market/history-candles', 20, z.array(market.candleRow));

const tradingDetails = z.object({ details: rowsOf(account.tradingBalanceRow) }).transform(({ details }) => details);

export const config = signedRoute('account/config', 5, onlyRow(z.object({ perm: z.string().optional() })));
export const tradingBalances = signedRoute('account/balance', 10, onlyRow(tradingDetails));
export const fundingBalances = signedRoute('asset/balances', 12, rowsOf(account.fundingBalanceRow));
export const savings = signedRoute('finance/savings/balance', 12, rowsOf(account.amountRow));
export const loans = signedRoute('finance/flexible-loan/loan-info', 5, rowsOf(account.loanRow));
export const valuation = signedRoute('asset/asset-valuation', 2, z.array(account.valuationRow).max(1));
export const positions = signedRoute('account/positions', 10, rowsOf(account.positionRow));
export const orders = signedRoute('trade/orders-pending', 60, rowsOf(account.orderRow));
export const algoOrders = signedRoute('trade/orders-algo-pending', 20, rowsOf(account.algoOrderRow));
export const spreadOrders = signedRoute('sprd/orders-pending', 10, rowsOf(account.spreadOrderRow));
export const blockQuotes = signedRoute('rfq/quotes', 2, rowsOf(account.blockQuoteRow));
export const gridBots = signedRoute('tradingBot/grid/orders-algo-pending', 20, rowsOf(account.botRow));
export const signalBots = signedRoute('tradingBot/signal/orders-algo-pending', 20, rowsOf(account.botRow));
export const recurringBots = signedRoute('tradingBot/recurring/orders-algo-pending', 20, rowsOf(account.botRow));
export const dcaBots = signedRoute('tradingBot/dca/ongoing-list', 20, rowsOf(account.botRow));
export const gridPositions = signedRoute('tradingBot/grid/positions', 20, rowsOf(account.positionRow));
export const signalPositions = signedRoute('tradingBot/signal/positions', 20, rowsOf(account.positionRow));
export const dcaPositions = signedRoute('tradingBot/dca/position-details', 20, rowsOf(account.dcaPositionRow));
export const fills = signedRoute('trade/fills-history', 10, rowsOf(account.fillRow));
export const tradingBills = signedRoute('account/bills-archive', 5, rowsOf(account.tradingBillRow));
export const recentFundingBills = signedRoute('asset/bills', 12, rowsOf(account.fundingBillRow));
export const olderFundingBills = signedRoute('asset/bills-history', 2, rowsOf(account.fundingBillRow));

const MARKET_LISTS = [instruments, underlyings];
const WALLETS = [time, tradingBalances, fundingBalances, savings, loans, valuation, tickers];
const CONTRACT_BOTS = [gridBots, signalBots, dcaBots];

export const routes = {
  markets: MARKET_LISTS,
  tickers: [...MARKET_LISTS, tickers],
  fundingRates: [...MARKET_LISTS, fundingRates],
  candles: [...MARKET_LISTS, recentCandles, olderCandles, payments],
  balances: WALLETS,
  equity: WALLETS,
  positions: [time, ...MARKET_LISTS, positions, ...CONTRACT_BOTS, gridPositions, signalPositions, dcaPositions],
  openOrders: [time, ...MARKET_LISTS, orders, algoOrders, spreadOrders, blockQuotes, ...CONTRACT_BOTS, recurringBots],
  fills: [time, ...MARKET_LISTS, fills],
  ledger: [time, tradingBalances, tradingBills, recentFundingBills, olderFundingBills],
  keyPermissions: [time, config],
};

export const api: CcxtApi = {
  id: 'okx',
  name: 'OKX',
  baseUrl: { variable: 'OKX_API_BASE_URL', default: 'https://www.okx.com' },
  endpoints: [...new Set(Object.values<Endpoint[]>(routes).flat())],
  rateWindows: [],
  readFailure,
  timeRefusal: { matches: (error) => isRefusal(error, TIME_EXPIRED), timeRoute: time },
  loadExchange: async () => (await import('./ccxt.ts')).okx,
  locate: ({ path, signed }) => ({ path: path.slice(PREFIX.length), section: [signed ? 'private' : 'public'] }),
};

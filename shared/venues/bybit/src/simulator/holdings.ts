import { DAY } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { type SimulatedAsset, simulatedPrice } from '@marketglass/markets/simulation/prices';
import type { SimulatedRoutes } from '@marketglass/markets/simulation/series';
import { decimal, page, refusal, success } from './wire.ts';

export const SOL_LONG = 40;
const ETH_SHORT = 0.5;
const BTC_SHORT_USD = 3000;

export const today = () => Math.floor(Date.now() / DAY) * DAY;

/** A price that stays the same all day: a multiple of the day's open. */
const level = (coin: SimulatedAsset, factor: number) =>
  (simulatedPrice(coin, today()) * factor).toFixed(coin.priceDecimals);

function positions() {
  const solMark = simulatedPrice(COINS.SOL, Date.now());
  const btcMark = simulatedPrice(COINS.BTC, Date.now());
  const ethMark = simulatedPrice(COINS.ETH, Date.now());
  const ethEntry = level(COINS.ETH, 1.01);
  const solEntry = level(COINS.SOL, 0.96);
  const btcEntry = level(COINS.BTC, 1.02);
  const shared = { positionIdx: 0, tradeMode: 0, tpslMode: 'Full', leverage: '3', liqPrice: '' };
  return {
    eth: {
      ...shared,
      symbol: 'ETHUSDT',
      side: 'Sell',
      size: String(ETH_SHORT),
      avgPrice: ethEntry,
      markPrice: String(ethMark),
      liqPrice: level(COINS.ETH, 4.5),
      unrealisedPnl: decimal(ETH_SHORT * (Number(ethEntry) - ethMark)),
      stopLoss: level(COINS.ETH, 1.2),
    },
    sol: {
      ...shared,
      symbol: 'SOLUSDT',
      side: 'Buy',
      size: String(SOL_LONG),
      avgPrice: solEntry,
      markPrice: String(solMark),
      liqPrice: level(COINS.SOL, 0.31),
      unrealisedPnl: decimal(SOL_LONG * (solMark - Number(solEntry))),
      stopLoss: level(COINS.SOL, 0.82),
    },
    btc: {
      ...shared,
      symbol: 'BTCUSD',
      side: 'Sell',
      size: String(BTC_SHORT_USD),
      avgPrice: btcEntry,
      markPrice: String(btcMark),
      unrealisedPnl: decimal(BTC_SHORT_USD / btcMark - BTC_SHORT_USD / Number(btcEntry)),
      stopLoss: '0.00',
    },
  };
}

function order(number: number, symbol: string, side: string, qty: string, terms: object) {
  return {
    orderId: `7c1e52aa-90b4-4d6f-8a31-00000000000${number}`,
    orderLinkId: '',
    symbol,
    side,
    qty,
    orderType: 'Limit',
    orderStatus: 'New',
    stopOrderType: '',
    price: '0',
    triggerPrice: '0',
    cumExecQty: '0',
    cumExecValue: '0',
    positionIdx: 0,
    reduceOnly: false,
    createdTime: String(today() - number * DAY),
    ...terms,
  };
}

function orders() {
  const stop = { orderType: 'Market', orderStatus: 'Untriggered', stopOrderType: 'StopLoss', reduceOnly: true };
  return {
    spot: [order(1, 'ETHUSDT', 'Buy', '0.5', { price: level(COINS.ETH, 0.85) })],
    linear: [
      order(2, 'SOLUSDT', 'Sell', String(SOL_LONG), { ...stop, triggerPrice: level(COINS.SOL, 0.82) }),
      order(3, 'SOLUSDT', 'Sell', '15', { price: level(COINS.SOL, 1.2), reduceOnly: true }),
      order(5, 'ETHUSDT', 'Buy', String(ETH_SHORT), { ...stop, triggerPrice: level(COINS.ETH, 1.2) }),
    ],
    inverse: [order(4, 'BTCUSD', 'Buy', '1000', { price: level(COINS.BTC, 0.88), reduceOnly: true })],
  };
}

/** A route that lists one category. The account's linear contracts all settle in USDT. */
function categoryRoute(maxSize: number, rowsByCategory: () => Record<string, object[]>) {
  return (query: URLSearchParams) => {
    const category = query.get('category') ?? '';
    if (category === 'linear' && !query.has('settleCoin')) return refusal(10001, 'Missing symbol or settleCoin');
    return page(query.get('settleCoin') === 'USDC' ? [] : (rowsByCategory()[category] ?? []), query, maxSize);
  };
}

function unifiedCoins() {
  const { sol, eth, btc } = positions();
  const linearPnl = decimal(Number(sol.unrealisedPnl) + Number(eth.unrealisedPnl));
  const coin = (name: string, balance: number, unrealisedPnl = '0') => ({
    coin: name,
    walletBalance: String(balance),
    equity: decimal(balance + Number(unrealisedPnl)),
    unrealisedPnl,
    borrowAmount: '0',
  });
  return [coin('USDT', 4200, linearPnl), coin('BTC', 0.05, btc.unrealisedPnl), coin('ETH', 0.8)];
}

const FUNDING_USDT = 650;
const EARN_USDT = 1500;

function overviewWallet(accountType: string, coins: { coin: string; equity: string }[]) {
  const priceOf = (name: string) => {
    const asset = Object.values(COINS).find((listed) => listed.name === name);
    return asset ? simulatedPrice(asset, Date.now()) : 1;
  };
  const value = coins.reduce((total, { coin, equity }) => total + Number(equity) * priceOf(coin), 0);
  const coinDetail = coins.map(({ coin, equity }) => ({ coin, equity }));
  return { accountType, totalEquity: value.toFixed(2), valuationCurrency: 'USD', coinDetail };
}

export const HOLDING_ROUTES: SimulatedRoutes = {
  // This reply alone has no time.
  '/v5/account/info': () =>
    Response.json({ retCode: 0, retMsg: 'OK', result: { unifiedMarginStatus: 5, marginMode: 'REGULAR_MARGIN' } }),
  '/v5/account/wallet-balance': (query) =>
    query.get('accountType') === 'UNIFIED'
      ? success({ list: [{ accountType: 'UNIFIED', coin: unifiedCoins() }] })
      : refusal(10001, 'accountType only support UNIFIED.'),
  '/v5/asset/transfer/query-account-coins-balance': () =>
    success({
      accountType: 'FUND',
      balance: [{ coin: 'USDT', walletBalance: String(FUNDING_USDT), transferBalance: String(FUNDING_USDT) }],
    }),
  '/v5/earn/position': (query) =>
    success({ list: query.get('category') === 'FlexibleSaving' ? [{ coin: 'USDT', amount: String(EARN_USDT) }] : [] }),
  '/v5/asset/asset-overview': () =>
    success({
      list: [
        overviewWallet('UnifiedTradingAccount', unifiedCoins()),
        overviewWallet('FundingAccount', [{ coin: 'USDT', equity: String(FUNDING_USDT) }]),
        overviewWallet('Earn', [{ coin: 'USDT', equity: String(EARN_USDT) }]),
      ],
    }),
  '/v5/position/list': categoryRoute(200, () => {
    const { sol, eth, btc } = positions();
    return { linear: [sol, eth], inverse: [btc] };
  }),
  '/v5/order/realtime': categoryRoute(50, orders),
  '/v5/spread/order/realtime': (query) => page([], query, 50),
  '/v5/strategy/list': () => success({ list: [], nextCursor: '', prevCursor: '' }),
};

import { DAY, HOUR, MINUTE } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { type SimulatedAsset, simulatedCandle, simulatedPrice } from '@marketglass/markets/simulation/prices';
import {
  fundingHoursOf,
  LISTED_AT,
  numberIn,
  type SimulatedRoutes,
  simulatedBars,
  simulatedFundingRate,
} from '@marketglass/markets/simulation/series';
import { decimal, refusal, success } from './wire.ts';

interface Listed {
  category: string;
  symbol: string;
  coin: SimulatedAsset;
  quote: string;
}

const PEPE_LOT = { name: '1000PEPE', typicalPrice: 0.009, priceDecimals: 7, dailyMove: 0.06, hourlyVolume: 9e8 };

const listIn = (category: string, quote: string, coins: SimulatedAsset[]) =>
  coins.map((coin): Listed => ({ category, symbol: coin.name + quote, coin, quote }));

const MARKETS = [
  ...listIn('spot', 'USDT', Object.values(COINS)),
  ...listIn('linear', 'USDT', [...Object.values(COINS), PEPE_LOT]),
  ...listIn('inverse', 'USD', [COINS.BTC, COINS.ETH]),
];

const marketsOf = (query: URLSearchParams) => MARKETS.filter(({ category }) => category === query.get('category'));

function instrument({ category, symbol, coin, quote }: Listed) {
  const pair = { symbol, baseCoin: coin.name, quoteCoin: quote, status: 'Trading' };
  if (category === 'spot') return pair;
  return {
    ...pair,
    contractType: category === 'linear' ? 'LinearPerpetual' : 'InversePerpetual',
    settleCoin: category === 'linear' ? quote : coin.name,
    launchTime: String(LISTED_AT),
    deliveryTime: '0',
    fundingInterval: fundingHoursOf(coin) * 60,
  };
}

/** The volume and the turnover, which an inverse contract counts in USD and in the coin. */
function volumesOf({ category }: Listed, coins: number, price: number): string[] {
  const volumes = [decimal(coins), decimal(coins * price)];
  return category === 'inverse' ? volumes.reverse() : volumes;
}

function ticker(listed: Listed) {
  const { category, symbol, coin } = listed;
  const now = Date.now();
  const [, open, high, low, , volume] = simulatedCandle(coin, now - DAY, now);
  const last = simulatedPrice(coin, now);
  const [volume24h, turnover24h] = volumesOf(listed, volume, (high + low) / 2);
  const prices = {
    symbol,
    lastPrice: decimal(last),
    bid1Price: decimal(last),
    ask1Price: decimal(last + 10 ** -coin.priceDecimals),
    highPrice24h: decimal(high),
    lowPrice24h: decimal(low),
    price24hPcnt: (last / open - 1).toFixed(4),
    volume24h,
    turnover24h,
  };
  if (category === 'spot') return prices;
  const interval = fundingHoursOf(coin) * HOUR;
  const nextFunding = (Math.floor(now / interval) + 1) * interval;
  return {
    ...prices,
    markPrice: decimal(last),
    indexPrice: decimal(last),
    fundingRate: decimal(simulatedFundingRate(coin, nextFunding)),
    nextFundingTime: String(nextFunding),
  };
}

/** A route about one market. `rowsOf` gives its rows newest first. */
function historyRoute(rowsOf: (listed: Listed, query: URLSearchParams) => unknown[]) {
  return (query: URLSearchParams) => {
    const listed = marketsOf(query).find(({ symbol }) => symbol === query.get('symbol'));
    return listed ? success({ list: rowsOf(listed, query) }) : refusal(10001, 'params error: Symbol Is Invalid');
  };
}

export const MARKET_ROUTES: SimulatedRoutes = {
  '/v5/market/time': () => success({ timeSecond: String(Math.floor(Date.now() / 1000)) }),
  '/v5/market/instruments-info': (query) =>
    success({ category: query.get('category'), list: query.has('status') ? [] : marketsOf(query).map(instrument) }),
  '/v5/market/tickers': (query) => success({ category: query.get('category'), list: marketsOf(query).map(ticker) }),
  '/v5/market/kline': historyRoute((listed, query) =>
    simulatedBars(listed.coin, {
      barMs: query.get('interval') === 'D' ? DAY : numberIn(query, 'interval', 1) * MINUTE,
      from: numberIn(query, 'start', 0),
      to: numberIn(query, 'end', Infinity),
      limit: Math.min(numberIn(query, 'limit', 200), 1000),
      keep: 'newest',
    })
      .map(([time, open, high, low, close, volume]) => [
        ...[time, open, high, low, close].map(String),
        ...volumesOf(listed, volume, close),
      ])
      .reverse(),
  ),
  '/v5/market/funding/history': historyRoute(({ symbol, coin }, query) => {
    const interval = fundingHoursOf(coin) * HOUR;
    const latest = Math.floor(Math.min(numberIn(query, 'endTime', Infinity), Date.now()) / interval);
    return Array.from(
      { length: Math.min(numberIn(query, 'limit', 200), 200) },
      (_, index) => (latest - index) * interval,
    )
      .filter((time) => time >= LISTED_AT)
      .map((time) => ({
        symbol,
        fundingRate: decimal(simulatedFundingRate(coin, time)),
        fundingRateTimestamp: String(time),
      }));
  }),
};

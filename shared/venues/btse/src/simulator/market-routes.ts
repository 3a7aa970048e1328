import { noise, seedOf } from '@marketglass/core/random';
import { DAY, HOUR, SECOND } from '@marketglass/core/time';
import { simulatedCandle } from '@marketglass/markets/simulation/prices';
import {
  fundingHoursOf,
  numberIn,
  type SimulatedRoutes,
  simulatedFundingRate,
  simulatedPayments,
} from '@marketglass/markets/simulation/series';
import { btseRefusal, btseReply, simulatedBtseCandles } from './candle-routes.ts';
import { type DemoMarket, MARKETS, priceOf, quoteValue, sizeWorth } from './markets.ts';
import { FUTURES, onBoth, onMarkets, SPOT } from './wire.ts';

const TRADE_EVERY_MS = 3 * SECOND;

const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));

/** The price `ticks` away from the last one. */
function quoteAt(market: DemoMarket, now: number, ticks: number): string {
  const { priceDecimals } = market.asset;
  return (priceOf(market, now) + ticks * 10 ** -priceDecimals).toFixed(priceDecimals);
}

function tickerRow(market: DemoMarket) {
  const { id, asset, type, product } = market;
  const now = Date.now();
  const [, open, high, low, last, volume] = simulatedCandle(asset, now - DAY, now);
  const interval = fundingHoursOf(asset) * HOUR;
  const nextFundingTime = Math.ceil(now / interval) * interval;
  return {
    symbol: id,
    lastPrice: String(last),
    openPrice: String(open),
    highPrice: String(high),
    lowPrice: String(low),
    amount: (product === 'spot' ? volume : volume / market.unit).toFixed(0),
    volume: (volume * last).toFixed(2),
    openTime: Math.floor((now - DAY) / SECOND),
    closeTime: Math.floor(now / SECOND),
    prevClosePrice: String(open),
    priceChange: (last - open).toFixed(asset.priceDecimals),
    priceChangePercent: (last / open - 1).toFixed(3),
    bidPrice: quoteAt(market, now, -1),
    bidQty: String(sizeWorth(market, 14_000)),
    askPrice: quoteAt(market, now, 1),
    askQty: String(sizeWorth(market, 11_000)),
    ...(product === 'futures' && { openInterest: String(sizeWorth(market, 24e6)) }),
    ...(type === 'FuturesPerpetual' && {
      fundingRate: simulatedFundingRate(asset, nextFundingTime).toFixed(6),
      nextFundingTime,
      fundingIntervalMinutes: fundingHoursOf(asset) * 60,
    }),
  };
}

function priceRow(market: DemoMarket) {
  const now = Date.now();
  const lastPrice = priceOf(market, now);
  const markPrice = market.product === 'spot' ? 0 : lastPrice;
  return { symbol: market.symbol, lastPrice, indexPrice: priceOf(market, now, 0.9998), markPrice };
}

/** Markets v1 takes the long spelling or the short one. */
function onListedMarket(handle: (market: DemoMarket, query: URLSearchParams) => Response) {
  return (query: URLSearchParams) => {
    const market = MARKETS.find(({ id, symbol }) => [id, symbol].includes(query.get('symbol') ?? ''));
    return market ? handle(market, query) : btseRefusal('Invalid symbol');
  };
}

function book(market: DemoMarket, query: URLSearchParams): Response {
  const now = Date.now();
  const depth = numberIn(query, 'depth', 10);
  if (depth > 50) return btseRefusal('Invalid depth');
  const side = (sign: number) =>
    times(depth, (level) => [
      quoteAt(market, now, sign * (1 + 3 * level)),
      String(sizeWorth(market, 2000 + 40_000 * noise(seedOf(market.symbol) + sign, level))),
    ]);
  // The best ask comes last.
  return btseReply({ timestamp: now, bids: side(-1), asks: side(1).reverse() });
}

function trades(market: DemoMarket, query: URLSearchParams): Response {
  const limit = numberIn(query, 'limit', 100);
  if (limit > 500) return btseRefusal('Invalid limit');
  const latest = Math.floor(Date.now() / TRADE_EVERY_MS);
  const seed = seedOf(market.symbol);
  const rows = times(limit, (age) => {
    const id = latest - age;
    const timestamp = id * TRADE_EVERY_MS;
    const price = priceOf(market, timestamp);
    const size = sizeWorth(market, 20 + 9000 * noise(seed, id) ** 3);
    const side = noise(seed + 1, id) < 0.5 ? 'BUY' : 'SELL';
    return {
      id,
      timestamp,
      price: String(price),
      size: String(size),
      quoteSize: String(quoteValue(market, size, price)),
      side,
    };
  });
  return btseReply(rows);
}

function funding(markets: DemoMarket[], query: URLSearchParams): Response {
  const count = numberIn(query, 'count', 10);
  const perpetuals = markets.filter(({ type }) => type === 'FuturesPerpetual');
  const entries = perpetuals.map(({ symbol, asset }) => {
    const payments = simulatedPayments(asset, Date.now() - (count + 1) * 8 * HOUR).slice(-count);
    return [symbol, payments.map(({ time, rate }) => ({ time: time / SECOND, rate, symbol }))];
  });
  return Response.json(Object.fromEntries(entries));
}

export function riskTiers({ symbol }: DemoMarket) {
  return [100, 50, 20, 10, 5].map((maxLeverage, index) => ({
    symbol,
    riskLevel: index + 1,
    riskLimitValue: 250_000 * 4 ** index,
    initialMarginRate: 1 / maxLeverage,
    maintenanceMarginRate: 0.5 / maxLeverage,
    maxLeverage,
  }));
}

export const marketRoutes: SimulatedRoutes = {
  ...simulatedBtseCandles,
  '/public-api/market/v1/ticker/24hr': () => btseReply(MARKETS.map(tickerRow)),
  [`${SPOT}/time`]: () => Response.json({ iso: new Date().toISOString(), epoch: Math.floor(Date.now() / SECOND) }),
  ...onBoth('/price', (product) => onMarkets(product, (markets) => Response.json(markets.map(priceRow)))),
  '/public-api/market/v1/orderbook': onListedMarket(book),
  '/public-api/market/v1/trades': onListedMarket(trades),
  [`${FUTURES}/funding_history`]: onMarkets('futures', funding),
  [`${FUTURES}/market/risk_limit`]: onMarkets('futures', (markets) => btseReply(markets.flatMap(riskTiers))),
};

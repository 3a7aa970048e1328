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
import { candleRoutes } from './candle-routes.ts';
import { BTSE_MARKETS, type DemoMarket, EXPIRES_AT, priceOf, quoteValue, sizeWorth } from './markets.ts';
import { FUTURES, MARKET_DATA, onBoth, onMarkets, SPOT, v1Refusal, v1Reply } from './wire.ts';

const TRADE_EVERY_MS = 3 * SECOND;

const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));

/** The price `ticks` away from the last one. */
function quoteAt(market: DemoMarket, now: number, ticks: number): string {
  const { priceDecimals } = market.asset;
  return (priceOf(market, now) + ticks * 10 ** -priceDecimals).toFixed(priceDecimals);
}

function marketRow({ id, symbol, type, product, asset, unit }: DemoMarket) {
  const isSpot = product === 'spot';
  const priceStep = (10 ** -asset.priceDecimals).toFixed(asset.priceDecimals);
  const sizeStep = isSpot ? String(unit) : '1';
  return {
    symbol: id,
    type,
    category: 'CRYPTO',
    tradeCurrency: isSpot ? asset.name : symbol,
    baseCurrency: asset.name,
    quoteCurrency: 'USDT',
    displayName: asset.name,
    active: true,
    minOrderPrice: priceStep,
    minPriceIncrement: priceStep,
    pricePrecision: asset.priceDecimals,
    minOrderSize: sizeStep,
    maxOrderSize: '5000000',
    minSizeIncrement: sizeStep,
    sizePrecision: sizeStep.split('.')[1]?.length ?? 0,
    ...(!isSpot && { contractSize: String(unit), availableSettlement: ['USD', 'USDT'] }),
    ...(type === 'FuturesTimeBased' && {
      contractStartTime: EXPIRES_AT - 180 * DAY,
      matchingStartTime: EXPIRES_AT - 180 * DAY + 15 * SECOND,
      becomeInactiveTime: EXPIRES_AT,
      contractEndTime: EXPIRES_AT + 30 * SECOND,
    }),
  };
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
    const market = BTSE_MARKETS.find(({ id, symbol }) => [id, symbol].includes(query.get('symbol') ?? ''));
    return market ? handle(market, query) : v1Refusal('Invalid symbol');
  };
}

function book(market: DemoMarket, query: URLSearchParams): Response {
  const now = Date.now();
  const depth = numberIn(query, 'depth', 10);
  if (depth > 50) return v1Refusal('Invalid depth');
  const side = (sign: number) =>
    times(depth, (level) => [
      quoteAt(market, now, sign * (1 + 3 * level)),
      String(sizeWorth(market, 2000 + 40_000 * noise(seedOf(market.symbol) + sign, level))),
    ]);
  // The best ask comes last.
  return v1Reply({ timestamp: now, bids: side(-1), asks: side(1).reverse() });
}

function trades(market: DemoMarket, query: URLSearchParams): Response {
  const limit = numberIn(query, 'limit', 100);
  if (limit > 500) return v1Refusal('Invalid limit');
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
  return v1Reply(rows);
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
  ...candleRoutes,
  [`${MARKET_DATA}/markets`]: () => v1Reply({ symbols: BTSE_MARKETS.map(marketRow) }),
  [`${MARKET_DATA}/ticker/24hr`]: () => v1Reply(BTSE_MARKETS.map(tickerRow)),
  [`${SPOT}/time`]: () => Response.json({ iso: new Date().toISOString(), epoch: Math.floor(Date.now() / SECOND) }),
  ...onBoth('/price', (product) => onMarkets(product, (markets) => Response.json(markets.map(priceRow)))),
  [`${MARKET_DATA}/orderbook`]: onListedMarket(book),
  [`${MARKET_DATA}/trades`]: onListedMarket(trades),
  [`${FUTURES}/funding_history`]: onMarkets('futures', funding),
  [`${FUTURES}/market/risk_limit`]: onMarkets('futures', (markets) => v1Reply(markets.flatMap(riskTiers))),
};

import { btseReply, simulatedBtseCandles } from '@marketglass/candles/simulation/btse';
import {
  fundingHoursOf,
  numberIn,
  type SimulatedRoutes,
  simulatedFundingRate,
  simulatedPayments,
} from '@marketglass/candles/simulation/series';
import { DAY, HOUR, SECOND } from '@marketglass/core/time';
import { simulatedCandle } from '@marketglass/exchange/simulation/prices';
import { noise, seedOf } from '@marketglass/exchange/simulation/random';
import { type DemoMarket, MARKETS, priceOf, sizeWorth } from './markets.ts';
import { FUTURES, onBoth, onMarkets, onOneMarket, SPOT } from './wire.ts';

const TRADE_EVERY_MS = 3 * SECOND;

const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));

function marketRow({ id, symbol, type, product, asset, unit }: DemoMarket) {
  const isSpot = product === 'spot';
  return {
    symbol: id,
    type,
    tradeCurrency: isSpot ? asset.name : symbol,
    baseCurrency: asset.name,
    quoteCurrency: 'USDT',
    active: true,
    minPriceIncrement: (10 ** -asset.priceDecimals).toFixed(asset.priceDecimals),
    minSizeIncrement: isSpot ? String(unit) : '1',
    ...(!isSpot && { contractSize: String(unit) }),
  };
}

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
    priceChangePercent: (last / open - 1).toFixed(3),
    bidPrice: quoteAt(market, now, -1),
    askPrice: quoteAt(market, now, 1),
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

function book(market: DemoMarket, query: URLSearchParams): Response {
  const now = Date.now();
  const side = (sign: number) =>
    times(Math.min(50, numberIn(query, 'depth', 50)), (level) => ({
      price: quoteAt(market, now, sign * (1 + 3 * level)),
      size: String(sizeWorth(market, 2000 + 40_000 * noise(seedOf(market.symbol) + sign, level))),
    }));
  // The best ask comes last.
  return Response.json({ buyQuote: side(-1), sellQuote: side(1).reverse(), timestamp: now, symbol: market.symbol });
}

function trades(market: DemoMarket, query: URLSearchParams): Response {
  const latest = Math.floor(Date.now() / TRADE_EVERY_MS);
  const seed = seedOf(market.symbol);
  const rows = times(numberIn(query, 'count', 100), (age) => {
    const serialId = latest - age;
    const timestamp = serialId * TRADE_EVERY_MS;
    const size = sizeWorth(market, 20 + 9000 * noise(seed, serialId) ** 3);
    const side = noise(seed + 1, serialId) < 0.5 ? 'BUY' : 'SELL';
    return { price: priceOf(market, timestamp), size, side, symbol: market.symbol, serialId, timestamp };
  });
  return Response.json(rows);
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
  '/public-api/market/v1/markets': () => btseReply({ symbols: MARKETS.map(marketRow) }),
  '/public-api/market/v1/ticker/24hr': () => btseReply(MARKETS.map(tickerRow)),
  [`${SPOT}/time`]: () => Response.json({ iso: new Date().toISOString(), epoch: Math.floor(Date.now() / SECOND) }),
  ...onBoth('/price', (product) => onMarkets(product, (markets) => Response.json(markets.map(priceRow)))),
  ...onBoth('/orderbook/L2', (product) => onOneMarket(product, book)),
  ...onBoth('/trades', (product) => onOneMarket(product, trades)),
  [`${FUTURES}/funding_history`]: onMarkets('futures', funding),
  [`${FUTURES}/market/risk_limit`]: onMarkets('futures', (markets) => btseReply(markets.flatMap(riskTiers))),
};

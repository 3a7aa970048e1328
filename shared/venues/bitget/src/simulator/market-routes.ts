import { noise, seedOf } from '@marketglass/core/random';
import { DAY, HOUR, SECOND } from '@marketglass/core/time';
import { parseTimeframe } from '@marketglass/core/timeframe';
import { type SimulatedAsset, simulatedCandle, simulatedPrice } from '@marketglass/markets/simulation/prices';
import {
  fundingHoursOf,
  numberIn,
  type SimulatedRoutes,
  simulatedFundingRate,
} from '@marketglass/markets/simulation/series';
import { COIN_MARGINED } from '../categories.ts';
import {
  badParameter,
  bitgetReply,
  oneOrAll,
  onMarket,
  quantityDecimals,
  type SimulatedBitgetMarket,
} from './markets.ts';

const priceNow = (asset: SimulatedAsset, ticks = 0) =>
  (simulatedPrice(asset, Date.now()) + ticks * 10 ** -asset.priceDecimals).toFixed(asset.priceDecimals);

const someSize = (asset: SimulatedAsset, index: number) =>
  ((asset.hourlyVolume / 400) * (0.05 + noise(seedOf(asset.name), index))).toFixed(quantityDecimals(asset));

const openInterestOf = ({ hourlyVolume }: SimulatedAsset) => String(hourlyVolume * 70);

/** A coin-margined size: whole USD, at the price of the moment. */
const inUsd = (asset: SimulatedAsset, coins: string) => (Number(coins) * Number(priceNow(asset, 1))).toFixed(0);

function nextFunding(asset: SimulatedAsset) {
  const interval = fundingHoursOf(asset) * HOUR;
  const time = Math.ceil(Date.now() / interval) * interval;
  return { time, rate: simulatedFundingRate(asset, time).toFixed(6) };
}

function ticker({ symbol, asset, category }: SimulatedBitgetMarket) {
  const [, open, high, low, close, volume] = simulatedCandle(asset, Date.now() - DAY, Date.now());
  const turnover = (volume * close).toFixed(2);
  const futures = {
    markPrice: priceNow(asset, 1),
    indexPrice: priceNow(asset, 2),
    fundingRate: nextFunding(asset).rate,
    holdingAmount: openInterestOf(asset),
  };
  return {
    symbol,
    lastPr: priceNow(asset),
    bidPr: priceNow(asset, -1),
    askPr: priceNow(asset, 1),
    high24h: String(high),
    low24h: String(low),
    change24h: (close / open - 1).toFixed(5),
    baseVolume: String(volume),
    quoteVolume: turnover,
    usdtVolume: turnover,
    ...(category !== 'SPOT' && futures),
  };
}

function coinMarginedTicker(market: SimulatedBitgetMarket) {
  const row = ticker(market);
  return {
    category: market.category,
    symbol: row.symbol,
    lastPrice: row.lastPr,
    bid1Price: row.bidPr,
    ask1Price: row.askPr,
    highPrice24h: row.high24h,
    lowPrice24h: row.low24h,
    price24hPcnt: row.change24h,
    volume24h: row.baseVolume,
    turnover24h: row.quoteVolume,
    markPrice: row.markPrice,
    indexPrice: row.indexPrice,
    fundingRate: market.expiresAt ? '' : row.fundingRate,
    openInterest: inUsd(market.asset, openInterestOf(market.asset)),
  };
}

function fundingRate({ symbol, asset }: SimulatedBitgetMarket) {
  const { time, rate } = nextFunding(asset);
  const bounds = { minFundingRate: '-0.003', maxFundingRate: '0.003' };
  return {
    symbol,
    fundingRate: rate,
    fundingRateInterval: `${fundingHoursOf(asset)}`,
    nextUpdate: `${time}`,
    ...bounds,
  };
}

/** `sign` is 1 for asks and -1 for bids. */
function levels(asset: SimulatedAsset, sign: number, length: number) {
  return Array.from(
    { length },
    (_, index) => [priceNow(asset, sign * (index + 1)), someSize(asset, sign * index)] as const,
  );
}

function book({ asset, category }: SimulatedBitgetMarket, query: URLSearchParams) {
  const limit = query.get('limit') ?? '100';
  if (category !== 'SPOT' && !['1', '5', '15', '50', 'max'].includes(limit)) return badParameter();
  // The futures route sends bare numbers, and the spot route text.
  const side = (sign: number) =>
    levels(asset, sign, Number(limit) || 150).map((level) => (category === 'SPOT' ? level : level.map(Number)));
  return bitgetReply({ bids: side(-1), asks: side(1) });
}

function coinMarginedBook({ asset }: SimulatedBitgetMarket, query: URLSearchParams) {
  const side = (sign: number) =>
    levels(asset, sign, numberIn(query, 'limit', 5)).map(([price, size]) => [price, inUsd(asset, size)].map(Number));
  return bitgetReply({ b: side(-1), a: side(1) });
}

function tradeRows({ asset, symbol }: SimulatedBitgetMarket, query: URLSearchParams) {
  return Array.from({ length: numberIn(query, 'limit', 100) }, (_, back) => {
    const second = Math.floor(Date.now() / SECOND) - back;
    const side = noise(1, second) < 0.5 ? 'buy' : 'sell';
    const price = String(simulatedPrice(asset, second * SECOND));
    return {
      symbol,
      tradeId: `13${second}0000000`,
      ts: `${second * SECOND}`,
      side,
      price,
      size: someSize(asset, second),
    };
  });
}

const trades = (market: SimulatedBitgetMarket, query: URLSearchParams) => bitgetReply(tradeRows(market, query));

function coinMarginedTrades(market: SimulatedBitgetMarket, query: URLSearchParams) {
  return bitgetReply(
    tradeRows(market, query).map(({ tradeId, ts, side, price, size }) => ({
      execId: tradeId,
      ts,
      side,
      price,
      size: inUsd(market.asset, size),
    })),
  );
}

/** As on the venue, the ratio field holds a hundredth of the true ratio. */
function ratios(long: string, short: string, ratio?: string) {
  return onMarket(({ asset }, query) => {
    const { ms } = parseTimeframe((query.get('period') ?? '5m').replace('utc', ''));
    const rows = Array.from({ length: 30 }, (_, index) => {
      const period = Math.floor(Date.now() / ms) - 30 + index;
      const share = 0.4 + 0.3 * noise(seedOf(asset.name + long), period);
      const scale = ratio ? 1 : (asset.hourlyVolume * ms) / HOUR;
      const parts = { [long]: (share * scale).toFixed(4), [short]: ((1 - share) * scale).toFixed(4) };
      return { ts: `${period * ms}`, ...parts, ...(ratio && { [ratio]: (share / (1 - share) / 100).toFixed(4) }) };
    });
    return bitgetReply(rows);
  }, 'USDT-FUTURES');
}

export const marketRoutes: SimulatedRoutes = {
  '/api/v2/public/time': () => bitgetReply({ serverTime: `${Date.now()}` }),
  '/api/v2/spot/market/tickers': oneOrAll(ticker, 'SPOT'),
  '/api/v2/mix/market/tickers': oneOrAll(ticker),
  '/api/v2/mix/market/ticker': onMarket((market) => bitgetReply([ticker(market)])),
  '/api/v2/spot/market/orderbook': onMarket(book, 'SPOT'),
  '/api/v2/mix/market/merge-depth': onMarket(book),
  '/api/v2/spot/market/fills': onMarket(trades, 'SPOT'),
  '/api/v2/mix/market/fills': onMarket(trades),
  '/api/v2/mix/market/current-fund-rate': oneOrAll(fundingRate),
  '/api/v2/mix/market/open-interest': onMarket(({ symbol, asset }) =>
    bitgetReply({ openInterestList: [{ symbol, size: openInterestOf(asset) }] }),
  ),
  '/api/v2/mix/market/account-long-short': ratios('longAccountRatio', 'shortAccountRatio', 'longShortAccountRatio'),
  '/api/v2/mix/market/position-long-short': ratios('longPositionRatio', 'shortPositionRatio', 'longShortPositionRatio'),
  '/api/v2/mix/market/long-short': ratios('longRatio', 'shortRatio', 'longShortRatio'),
  '/api/v2/mix/market/taker-buy-sell': ratios('buyVolume', 'sellVolume'),
  '/api/v3/market/tickers': oneOrAll(coinMarginedTicker, COIN_MARGINED),
  '/api/v3/market/orderbook': onMarket(coinMarginedBook, COIN_MARGINED),
  '/api/v3/market/fills': onMarket(coinMarginedTrades, COIN_MARGINED),
  '/api/v3/market/current-fund-rate': oneOrAll(fundingRate, COIN_MARGINED),
  '/api/v3/market/open-interest': onMarket(
    ({ symbol, asset }) => bitgetReply({ list: [{ symbol, openInterest: inUsd(asset, openInterestOf(asset)) }] }),
    COIN_MARGINED,
  ),
};

import { DAY, HOUR, MINUTE, SECOND } from '@marketglass/core/time';
import { parseTimeframe } from '@marketglass/core/timeframe';
import { type SimulatedAsset, simulatedCandle, simulatedPrice } from '@marketglass/markets/simulation/prices';
import {
  LISTED_AT,
  numberIn,
  type SimulatedRoutes,
  simulatedBars,
  simulatedFundingRate,
} from '@marketglass/markets/simulation/series';
import { CONTRACTS, futuresReply, iso, PAIRS, rounded, spotReply, V3 } from './wire.ts';

const SPOT_BARS = 720;
const FUNDING_HOURS = 365 * 24;

function lastDayOf(coin: SimulatedAsset) {
  const now = Date.now();
  const [, open, high, low, last, volume] = simulatedCandle(coin, now - DAY, now);
  const ask = rounded(last + 10 ** -coin.priceDecimals, coin.priceDecimals);
  return { open, high, low, last, ask, volume, mean: rounded((high + low) / 2, coin.priceDecimals) };
}

/** The shared rates are for eight hours, and Kraken's for one. */
export const hourlyRate = (coin: SimulatedAsset, time: number) =>
  rounded(simulatedFundingRate(coin, time - (time % HOUR)) / 8, 9);

function spotTicker(coin: SimulatedAsset) {
  const { open, high, low, last, ask, volume, mean } = lastDayOf(coin);
  const twice = (value: number) => [String(value), String(value)];
  const best = { a: [String(ask), '1', '1.000'], b: [String(last), '2', '2.000'], c: [String(last), '0.5'] };
  return { ...best, v: twice(volume), p: twice(mean), l: twice(low), h: twice(high), o: String(open) };
}

export const spotMarketRoutes: SimulatedRoutes = {
  '/0/public/Assets'() {
    const assets = [...PAIRS, { code: 'ZUSD', name: 'USD' }];
    return spotReply(Object.fromEntries(assets.map(({ code, name }) => [code, { altname: name, status: 'enabled' }])));
  },
  '/0/public/AssetPairs'() {
    const rows = PAIRS.map(({ id, code, name }) => [
      id,
      { altname: `${name}USD`, wsname: `${name}/USD`, base: code, quote: 'ZUSD', status: 'online' },
    ]);
    return spotReply(Object.fromEntries(rows));
  },
  '/0/public/Ticker': () => spotReply(Object.fromEntries(PAIRS.map(({ id, coin }) => [id, spotTicker(coin)]))),
  '/0/public/OHLC'(query) {
    const pair = PAIRS.find(({ id }) => id === query.get('pair'));
    if (!pair) return Response.json({ error: ['EQuery:Unknown asset pair'] });
    const barMs = numberIn(query, 'interval', 1) * MINUTE;
    const from = numberIn(query, 'since', 0) * SECOND + 1;
    const bars = simulatedBars(pair.coin, { barMs, from, to: Date.now(), limit: SPOT_BARS, keep: 'newest' });
    const rows = bars.map(([time, open, high, low, close, volume]) => [
      time / SECOND,
      ...[open, high, low, close, close, volume].map(String),
      40,
    ]);
    return spotReply({ [pair.id]: rows, last: rows.at(-2)?.[0] ?? 0 });
  },
};

function futuresTicker({ symbol, coin, isInverse }: (typeof CONTRACTS)[number]) {
  const { open, high, low, last, ask, volume, mean } = lastDayOf(coin);
  const volumeQuote = Math.round(volume * mean);
  const rate = hourlyRate(coin, Date.now());
  return {
    symbol,
    last,
    bid: last,
    ask,
    markPrice: last,
    indexPrice: last,
    high24h: high,
    low24h: low,
    vwap24h: mean,
    change24h: rounded((last / open - 1) * 100, 2),
    vol24h: isInverse ? volumeQuote : volume,
    volumeQuote,
    openInterest: coin.hourlyVolume * (isInverse ? coin.typicalPrice : 5),
    fundingRate: isInverse ? rate / last : rate * last,
    relativeFundingRate: rate,
  };
}

const invalidArgument = () => Response.json({ result: 'error', error: 'invalidArgument' }, { status: 400 });

export const futuresMarketRoutes: SimulatedRoutes = {
  [`${V3}/instruments`]: () =>
    futuresReply({
      instruments: CONTRACTS.map(({ symbol, base, isInverse }) => ({
        symbol,
        type: isInverse ? 'futures_inverse' : 'flexible_futures',
        base,
        quote: 'USD',
        contractSize: 1,
        tradeable: true,
        openingDate: iso(LISTED_AT),
      })),
    }),
  [`${V3}/tickers`]: () => futuresReply({ tickers: CONTRACTS.map(futuresTicker) }),
  '/derivatives/api/v4/historicalfundingrates'(query) {
    const contract = CONTRACTS.find(({ symbol }) => symbol === query.get('symbol'));
    if (!contract) return invalidArgument();
    const first = (Math.floor(Date.now() / HOUR) - FUNDING_HOURS + 1) * HOUR;
    const hours = Array.from({ length: FUNDING_HOURS }, (_, index) => first + index * HOUR);
    const rates = hours.map((time) => ({ timestamp: iso(time), relativeFundingRate: hourlyRate(contract.coin, time) }));
    return futuresReply({ rates });
  },
};

export function futuresCandles(path: string, query: URLSearchParams): Response {
  const [symbol, interval = ''] = path.split('/').slice(-2);
  const contract = CONTRACTS.find((listed) => listed.symbol === symbol);
  if (!contract) return invalidArgument();
  const range = { from: numberIn(query, 'from', 0) * SECOND, to: numberIn(query, 'to', 0) * SECOND };
  const bars = simulatedBars(contract.coin, {
    ...range,
    barMs: parseTimeframe(interval).ms,
    limit: 2000,
    keep: 'oldest',
  });
  const candles = bars.map(([time, open, high, low, close, volume]) => ({
    time,
    open: String(open),
    high: String(high),
    low: String(low),
    close: String(close),
    volume: contract.isInverse ? Math.round(volume * simulatedPrice(contract.coin, time)) : volume,
  }));
  return Response.json({ candles, more_candles: false });
}

import { DAY, HOUR, MINUTE } from '@marketglass/core/time';
import { type SimulatedAsset, simulatedCandle } from '@marketglass/markets/simulation/prices';
import {
  numberIn,
  simulatedBars,
  simulatedFundingRate,
  simulatedPayments,
} from '@marketglass/markets/simulation/series';
import {
  ASSETS,
  bookOf,
  forAsset,
  nextFundingTime,
  openInterestOf,
  priceNow,
  type Replies,
  tickOf,
  tradesOf,
} from './market.ts';

const MAX_ROWS = 1000;
const PERIOD_UNITS: Record<string, number> = { M: MINUTE, H: HOUR, D: DAY };

const iso = (time: number) => new Date(time).toISOString();
const spotId = ({ name }: SimulatedAsset) => `${name}USDT`;
const perpetualId = ({ name }: SimulatedAsset) => `${name}USDT_PERP`;
const limitIn = (query: URLSearchParams) => Math.min(numberIn(query, 'limit', 100), MAX_ROWS);

/** A reply keyed by symbol, for the markets that the query names or else for all. */
function bySymbol(
  idsOf: ((asset: SimulatedAsset) => string)[],
  rowOf: (asset: SimulatedAsset, query: URLSearchParams, id: string) => unknown,
) {
  return (query: URLSearchParams) => {
    const wanted = query.get('symbols')?.split(',');
    const markets = ASSETS.flatMap((asset) => idsOf.map((idOf) => ({ asset, id: idOf(asset) })));
    return Object.fromEntries(
      markets.filter(({ id }) => wanted?.includes(id) ?? true).map(({ asset, id }) => [id, rowOf(asset, query, id)]),
    );
  };
}

function marketOf(asset: SimulatedAsset, _query: URLSearchParams, id: string) {
  const terms =
    id === spotId(asset)
      ? { type: 'spot', base_currency: asset.name }
      : { type: 'futures', expiry: null, underlying: asset.name };
  const steps = { quantity_increment: '0.0001', tick_size: tickOf(asset).toFixed(asset.priceDecimals) };
  return { ...terms, ...steps, quote_currency: 'USDT', fee_currency: 'USDT', take_rate: '0.0009', make_rate: '0.0009' };
}

function tickerOf(asset: SimulatedAsset) {
  const now = Date.now();
  const [, open, high, low, last, volume] = simulatedCandle(asset, now - DAY, now);
  const { bids, asks } = bookOf(asset, '1');
  const figures = {
    bid: bids[0]?.[0],
    ask: asks[0]?.[0],
    open,
    high,
    low,
    last,
    volume,
    volume_quote: (volume * last).toFixed(2),
  };
  return {
    ...Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, String(value)])),
    timestamp: iso(now),
  };
}

function contractOf(asset: SimulatedAsset) {
  const due = nextFundingTime(asset);
  return {
    contract_type: 'perpetual',
    mark_price: String(priceNow(asset)),
    index_price: String(priceNow(asset)),
    funding_rate: String(simulatedFundingRate(asset, due)),
    open_interest: String(openInterestOf(asset)),
    next_funding_time: iso(due),
    timestamp: iso(Date.now()),
  };
}

function candlesOf(asset: SimulatedAsset, query: URLSearchParams) {
  const period = query.get('period') ?? 'M30';
  const barMs = (PERIOD_UNITS[period.charAt(0)] ?? MINUTE) * Number(period.slice(1));
  const from = Date.parse(query.get('from') ?? '') || 0;
  const bars = simulatedBars(asset, {
    barMs,
    from,
    to: Infinity,
    limit: limitIn(query),
    keep: from ? 'oldest' : 'newest',
  });
  return bars.map(([time, ...figures]) => {
    const [open, max, min, close, volume] = figures.map(String);
    return { timestamp: iso(time), open, close, min, max, volume };
  });
}

/** The newest payments of the span, newest first. */
function paymentsOf(asset: SimulatedAsset, query: URLSearchParams) {
  return simulatedPayments(asset, numberIn(query, 'from', 0))
    .filter(({ time }) => time <= numberIn(query, 'until', Infinity))
    .slice(-limitIn(query))
    .reverse()
    .map(({ time, rate }) => ({ timestamp: iso(time), funding_rate: String(rate) }));
}

export const hitbtc: Replies = {
  '/api/3/public/symbol': bySymbol([spotId, perpetualId], marketOf),
  '/api/3/public/ticker': bySymbol([spotId, perpetualId], tickerOf),
  '/api/3/public/ticker/': forAsset('symbol', tickerOf),
  '/api/3/public/orderbook/': forAsset('symbol', (asset, query) => {
    const { bids, asks } = bookOf(asset, query.get('depth'));
    return { timestamp: iso(Date.now()), bid: bids, ask: asks };
  }),
  '/api/3/public/trades/': forAsset('symbol', (asset, query) =>
    tradesOf(asset, query.get('limit')).map(({ id, time, side, price, size }) => ({
      id,
      price,
      qty: size,
      side,
      timestamp: iso(time),
    })),
  ),
  '/api/3/public/candles/': forAsset('symbol', candlesOf),
  '/api/3/public/futures/info': bySymbol([perpetualId], contractOf),
  '/api/3/public/futures/info/': forAsset('symbol', contractOf),
  '/api/3/public/futures/history/funding': bySymbol([perpetualId], paymentsOf),
};

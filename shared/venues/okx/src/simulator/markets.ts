import { DAY, HOUR } from '@marketglass/core/time';
import { parseTimeframe } from '@marketglass/core/timeframe';
import { COINS } from '@marketglass/markets/simulation/coins';
import { type SimulatedAsset, simulatedCandle } from '@marketglass/markets/simulation/prices';
import {
  fundingHoursOf,
  LISTED_AT,
  numberIn,
  type SimulatedRoutes,
  simulatedBars,
  simulatedFundingRate,
  simulatedPayments,
} from '@marketglass/markets/simulation/series';
import { page, refusal, rounded, success } from './wire.ts';

const MAX_BARS = 300;
const RECENT_BARS = 1440;
const FUNDING_DAYS = 92;
const HONG_KONG_OFFSET = -8 * HOUR;

const NO_TERMS = { baseCcy: '', quoteCcy: '', settleCcy: '', uly: '', ctType: '', ctValCcy: '', expTime: '' };
const LIVE = { ...NO_TERMS, state: 'live', listTime: LISTED_AT };

function pair(coin: SimulatedAsset) {
  const terms = { baseCcy: coin.name, quoteCcy: 'USDT', ctVal: '', ctMult: '' };
  return { coin, row: { ...LIVE, ...terms, instType: 'SPOT', instId: `${coin.name}-USDT` } };
}

function swap(coin: SimulatedAsset, ctVal: string, ctType = 'linear') {
  const isLinear = ctType === 'linear';
  const uly = `${coin.name}-${isLinear ? 'USDT' : 'USD'}`;
  const terms = { uly, ctType, ctVal, ctMult: '1', ctValCcy: isLinear ? coin.name : 'USD' };
  const settleCcy = isLinear ? 'USDT' : coin.name;
  return { coin, row: { ...LIVE, ...terms, settleCcy, instType: 'SWAP', instId: `${uly}-SWAP` } };
}

const MARKETS = [
  ...Object.values(COINS).map(pair),
  swap(COINS.BTC, '0.01'),
  swap(COINS.ETH, '0.1'),
  swap(COINS.SOL, '1'),
  swap(COINS.XRP, '100'),
  swap(COINS.DOGE, '1000'),
  swap(COINS.BTC, '100', 'inverse'),
  swap(COINS.ETH, '10', 'inverse'),
];
type Market = (typeof MARKETS)[number];

const ofType = (instType: string | null) => MARKETS.filter(({ row }) => row.instType === instType);

function forMarket(query: URLSearchParams, answer: (market: Market) => Response): Response {
  const market = MARKETS.find(({ row }) => row.instId === query.get('instId'));
  return market ? answer(market) : refusal('51001', 'Instrument ID does not exist');
}

/** The volume as OKX counts it, then in its "currency", then in the quote. */
function volumesOf({ row }: Market, base: number, price: number): number[] {
  const quote = rounded(base * price, 2);
  if (row.instType === 'SPOT') return [base, quote, quote];
  return [rounded((row.ctType === 'inverse' ? quote : base) / Number(row.ctVal), 2), base, quote];
}

function ticker(market: Market) {
  const ts = Date.now();
  const [, open24h, high24h, low24h, last, volume] = simulatedCandle(market.coin, ts - DAY, ts);
  const [vol24h, volCcy24h] = volumesOf(market, volume, (high24h + low24h) / 2);
  const askPx = rounded(last + 10 ** -market.coin.priceDecimals);
  const { instType, instId } = market.row;
  return { instType, instId, last, bidPx: last, askPx, open24h, high24h, low24h, vol24h, volCcy24h, ts };
}

function candles(query: URLSearchParams, reachBars: number): Response {
  const bar = query.get('bar') ?? '1m';
  const barMs = parseTimeframe(bar.replace('utc', '').toLowerCase()).ms;
  const offsetMs = barMs >= 6 * HOUR && !bar.endsWith('utc') ? HONG_KONG_OFFSET : 0;
  const from = Math.max(numberIn(query, 'before', 0) + 1, Date.now() - reachBars * barMs);
  const to = numberIn(query, 'after', Infinity) - 1;
  const limit = Math.min(MAX_BARS, numberIn(query, 'limit', 100));
  return forMarket(query, (market) => {
    const bars = simulatedBars(market.coin, { barMs, offsetMs, from, to, limit, keep: 'newest' });
    const rows = bars.map(([time, open, high, low, close, volume]) => {
      const isClosed = time + barMs <= Date.now();
      return [time, open, high, low, close, ...volumesOf(market, volume, close), Number(isClosed)];
    });
    return success(rows.reverse());
  });
}

function comingFunding({ coin, row: { instType, instId } }: Market) {
  const interval = fundingHoursOf(coin) * HOUR;
  const fundingTime = (Math.floor(Date.now() / interval) + 1) * interval;
  const fundingRate = simulatedFundingRate(coin, fundingTime);
  return { instType, instId, fundingRate, fundingTime, nextFundingTime: fundingTime + interval };
}

function pastFunding({ coin, row: { instType, instId } }: Market) {
  return simulatedPayments(coin, Date.now() - FUNDING_DAYS * DAY).map(({ time, rate }) => {
    return { instType, instId, fundingRate: rate, realizedRate: rate, fundingTime: time };
  });
}

export const marketRoutes: SimulatedRoutes = {
  'public/time': () => success([{ ts: Date.now() }]),
  'public/underlying': () => success([[]]),
  'public/instruments': (query) => success(ofType(query.get('instType')).map(({ row }) => row)),
  'public/funding-rate': () => success(ofType('SWAP').map(comingFunding)),
  'public/funding-rate-history': (query) =>
    forMarket(query, (market) => page(pastFunding(market), query, ({ fundingTime }) => fundingTime)),
  'market/tickers': (query) => success(ofType(query.get('instType')).map(ticker)),
  'market/candles': (query) => candles(query, RECENT_BARS),
  'market/history-candles': (query) => candles(query, Infinity),
};

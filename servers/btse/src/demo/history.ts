import { numberIn, simulatedFundingRate } from '@marketglass/candles/simulation/series';
import { multiply } from '@marketglass/core/decimal';
import { DAY, HOUR, MINUTE } from '@marketglass/core/time';
import { noise, seedOf } from '@marketglass/exchange/simulation/random';
import { type DemoMarket, marketNamed, priceOf, sizeWorth, uuidOf } from './markets.ts';

const WINDOW_MS = 7 * DAY;
const ACCOUNT_AGE_MS = 120 * DAY;
/** Over its six futures markets, the account makes more fills in a week than one reply holds. */
const FILL_EVERY_MS = 97 * MINUTE;

export const FEES = { spot: { makerFee: 0.001, takerFee: 0.002 }, futures: { makerFee: 0.0002, takerFee: 0.00055 } };

/** The times on a beat that a history request covers. BTSE keeps only the last 7 days of a longer range. */
function beats(query: URLSearchParams, everyMs: number, offsetMs: number): number[] {
  const now = Date.now();
  const end = numberIn(query, 'endTime', query.has('startTime') ? numberIn(query, 'startTime', 0) + WINDOW_MS : now);
  const start = Math.max(numberIn(query, 'startTime', 0), end - WINDOW_MS, now - ACCOUNT_AGE_MS);
  const first = Math.ceil((start - offsetMs) / everyMs);
  const length = Math.max(0, Math.floor((Math.min(end, now) - offsetMs) / everyMs) - first + 1);
  return Array.from({ length }, (_, index) => (first + index) * everyMs + offsetMs);
}

export function newestFirst(rows: { timestamp: number }[], query: URLSearchParams): Response {
  return Response.json(rows.sort((a, b) => b.timestamp - a.timestamp).slice(0, numberIn(query, 'count', 10)));
}

export function fillRows(market: DemoMarket, query: URLSearchParams) {
  const { symbol, product, unit } = market;
  const seed = seedOf(symbol);
  const isSpot = product === 'spot';
  return beats(query, FILL_EVERY_MS, Math.floor(noise(seed, 0) * FILL_EVERY_MS)).map((timestamp) => {
    const filledPrice = priceOf(market, timestamp);
    const filledSize = sizeWorth(market, 150 + 500 * noise(seed, timestamp));
    const value = multiply(filledPrice, filledSize, isSpot ? 1 : unit);
    const isSale = noise(seed + 1, timestamp) < 0.5;
    return {
      tradeId: uuidOf(`trade ${symbol} ${timestamp}`),
      orderId: uuidOf(`order ${symbol} ${timestamp}`),
      clOrderID: null,
      symbol,
      side: isSale ? 'SELL' : 'BUY',
      orderType: 76,
      price: filledPrice,
      size: filledSize,
      filledPrice,
      filledSize,
      feeCurrency: 'USDT',
      feeAmount: multiply(value, FEES[product].makerFee),
      realizedPnl: isSpot || !isSale ? 0 : Number((value * 0.03 * (noise(seed + 2, timestamp) - 0.4)).toFixed(4)),
      timestamp,
      ...(!isSpot && { contractSize: unit }),
    };
  });
}

export function futuresLedger(query: URLSearchParams) {
  const { asset, symbol } = marketNamed('BTC-PERP');
  return beats(query, 8 * HOUR, 0).map((timestamp) => ({
    orderId: timestamp / 100,
    timestamp,
    wallet: 'CROSS@',
    type: 110,
    status: 10,
    currency: 'USDT',
    amount: multiply(-21_000, simulatedFundingRate(asset, timestamp)) || 0,
    fees: 0,
    description: `Funding fee ${symbol}`,
  }));
}

export function spotLedger(query: URLSearchParams) {
  return beats(query, 5 * DAY, 9 * HOUR).map((timestamp) => ({
    orderId: String(timestamp / 100),
    timestamp,
    wallet: 'SPOT@',
    type: 'Deposit',
    status: 'COMPLETED',
    currency: 'USDT',
    amount: 500,
    fees: 0,
    description: '',
  }));
}

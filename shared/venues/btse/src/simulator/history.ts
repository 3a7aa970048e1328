import { multiply, subtract } from '@marketglass/core/decimal';
import { noise, seedOf } from '@marketglass/core/random';
import { DAY, MINUTE } from '@marketglass/core/time';
import { numberIn } from '@marketglass/markets/simulation/series';
import { type DemoMarket, priceOf, quoteValue, sizeWorth, uuidOf } from './markets.ts';

const WINDOW_MS = 7 * DAY;
const ACCOUNT_AGE_MS = 120 * DAY;
/** Over its six futures markets, the account makes more fills in a week than one reply holds. */
const FILL_EVERY_MS = 97 * MINUTE;

export const FEES = { spot: { makerFee: 0.001, takerFee: 0.002 }, futures: { makerFee: 0.0002, takerFee: 0.00055 } };

/** Evenly spaced times within a history request's range. BTSE keeps only the last 7 days of a longer range. */
export function eventTimes(query: URLSearchParams, everyMs: number, offsetMs: number): number[] {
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
  return eventTimes(query, FILL_EVERY_MS, Math.floor(noise(seed, 0) * FILL_EVERY_MS)).map((timestamp) => {
    const filledPrice = priceOf(market, timestamp);
    const filledSize = sizeWorth(market, 150 + 500 * noise(seed, timestamp));
    const value = quoteValue(market, filledSize, filledPrice);
    const isSale = noise(seed + 1, timestamp) < 0.5;
    const feeAmount = multiply(value, FEES[product].makerFee);
    const realizedPnl = isSpot || !isSale ? 0 : Number((value * 0.03 * (noise(seed + 2, timestamp) - 0.4)).toFixed(4));
    return {
      tradeId: uuidOf(`trade ${symbol} ${timestamp}`),
      orderId: uuidOf(`order ${symbol} ${timestamp}`),
      clOrderID: null,
      serialId: Math.floor(timestamp / MINUTE),
      username: 'demo',
      wallet: isSpot ? 'SPOT@' : 'CROSS@',
      base: market.asset.name,
      quote: 'USDT',
      symbol,
      side: isSale ? 'SELL' : 'BUY',
      orderType: 76,
      triggerType: isSpot ? 0 : null,
      triggerPrice: 0,
      avgFilledPrice: filledPrice,
      price: filledPrice,
      size: filledSize,
      filledPrice,
      filledSize,
      feeCurrency: 'USDT',
      feeAmount,
      realizedPnl,
      total: isSpot ? 0 : subtract(realizedPnl, feeAmount),
      timestamp,
      ...(!isSpot && { contractSize: unit, positionId: market.id, orderDetailType: null }),
    };
  });
}

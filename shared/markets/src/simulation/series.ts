import type { Candle } from '@marketglass/core/bars';
import { noise, seedOf } from '@marketglass/core/random';
import { HOUR } from '@marketglass/core/time';
import { type SimulatedAsset, simulatedCandle } from './prices.ts';

/** A simulated venue's GET handlers, by path. */
export type SimulatedRoutes = Record<string, (query: URLSearchParams) => Response>;

/** When the simulated markets' history starts. */
export const LISTED_AT = Date.UTC(2019, 6, 10);

interface BarQuery {
  barMs: number;
  /** The earliest and the latest open time to serve, both included. */
  from: number;
  to: number;
  limit: number;
  /** Which bars to serve when more than `limit` fit. */
  keep: 'oldest' | 'newest';
  /** Shifts the opens from UTC boundaries. */
  offsetMs?: number;
}

/** Oldest first, up to the bar that is forming now. */
export function simulatedBars(
  asset: SimulatedAsset,
  { barMs, from, to, limit, keep, offsetMs = 0 }: BarQuery,
): Candle[] {
  const now = Date.now();
  const first = Math.ceil((Math.max(from, LISTED_AT) - offsetMs) / barMs);
  const last = Math.floor((Math.min(to, now) - offsetMs) / barMs);
  const length = Math.max(0, Math.min(limit, last - first + 1));
  return Array.from({ length }, (_, index) => {
    const open = ((keep === 'oldest' ? first : last - length + 1) + index) * barMs + offsetMs;
    return simulatedCandle(asset, open, Math.min(open + barMs, now));
  });
}

export function fundingHoursOf(asset: SimulatedAsset): number {
  return asset.name === 'DOGE' ? 4 : 8;
}

/** Mostly a little above zero, as real rates are. */
export function simulatedFundingRate(asset: SimulatedAsset, time: number): number {
  return Number((0.0002 * noise(seedOf(`${asset.name} funding`), time / HOUR) - 0.00005).toFixed(6));
}

/** The payments made from `from` until now, oldest first. */
export function simulatedPayments(asset: SimulatedAsset, from: number) {
  const interval = fundingHoursOf(asset) * HOUR;
  const first = Math.ceil(Math.max(from, LISTED_AT) / interval);
  return Array.from({ length: Math.max(0, Math.floor(Date.now() / interval) - first + 1) }, (_, index) => {
    const time = (first + index) * interval;
    return { time, rate: simulatedFundingRate(asset, time) };
  });
}

/** A whole number from the query, or `fallback` when it is not there. */
export function numberIn(query: URLSearchParams, name: string, fallback: number): number {
  return Number(query.get(name) ?? fallback);
}

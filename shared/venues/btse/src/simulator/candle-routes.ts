import { DAY, MINUTE, SECOND } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import type { SimulatedAsset } from '@marketglass/markets/simulation/prices';
import {
  numberIn,
  type SimulatedRoutes,
  simulatedBars,
  simulatedPayments,
} from '@marketglass/markets/simulation/series';
import { MARKET_DATA, v1Refusal, v1Reply } from './wire.ts';

const ASSETS = Object.values(COINS);
const RESOLUTIONS = [1, 5, 15, 30, 60, 240, 360, 1440];
const MAX_ROWS = 300;
const PERIOD_DAYS: Record<string, number> = { '7D': 7, '2W': 14, '1M': 30 };

/** Answers for any market of an asset, named in the long spelling. */
function onAsset(handle: (asset: SimulatedAsset, query: URLSearchParams) => Response) {
  return (query: URLSearchParams) => {
    const base = /^(\w+)-(PERP-|\d{6}-)?USD[TC]?$/.exec(query.get('symbol') ?? '')?.[1];
    const asset = ASSETS.find(({ name }) => name === base);
    return asset ? handle(asset, query) : v1Refusal('Invalid symbol');
  };
}

const klines = onAsset((asset, query) => {
  const resolution = numberIn(query, 'resolution', 0);
  const limit = numberIn(query, 'limit', MAX_ROWS);
  const barMs = resolution * MINUTE;
  const from = numberIn(query, 'start', 0) * SECOND;
  const to = numberIn(query, 'end', Infinity) * SECOND;
  if (!RESOLUTIONS.includes(resolution) || limit > MAX_ROWS) return v1Refusal('Invalid parameter');
  if (query.has('start') && query.has('end') && to - from >= MAX_ROWS * barMs) return v1Refusal('Time range too large');
  const bars = simulatedBars(asset, { barMs, from, to, limit, keep: query.has('start') ? 'oldest' : 'newest' });
  const rows = bars.map(([time, open, high, low, close, volume]) =>
    [time / SECOND, open, high, low, close, (volume * close).toFixed(2)].map(String),
  );
  return v1Reply(rows.reverse());
});

const recentFunding = onAsset((asset, query) => {
  const days = PERIOD_DAYS[query.get('period') ?? ''];
  if (!days) return v1Refusal('Invalid period');
  const payments = simulatedPayments(asset, Date.now() - days * DAY);
  return v1Reply(payments.map(({ time, rate }) => ({ timestamp: time + 911, rate: rate.toFixed(7) })));
});

export const candleRoutes: SimulatedRoutes = {
  [`${MARKET_DATA}/klines`]: klines,
  [`${MARKET_DATA}/recentFundingHistory`]: recentFunding,
};

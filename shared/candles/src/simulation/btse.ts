import { DAY, MINUTE, SECOND } from '@marketglass/core/time';
import { COINS } from '@marketglass/exchange/simulation/coins';
import type { SimulatedAsset } from '@marketglass/exchange/simulation/prices';
import { numberIn, type SimulatedRoutes, simulatedBars, simulatedPayments } from './series.ts';

const ASSETS = Object.values(COINS);
const RESOLUTIONS = [1, 5, 15, 30, 60, 240, 360, 1440];
const MOST_ROWS = 300;
const PERIOD_DAYS: Record<string, number> = { '7D': 7, '2W': 14, '1M': 30 };

export const btseReply = (data: unknown) =>
  Response.json({ data, code: 1, msg: 'Success', success: true, time: Date.now() });

const refusal = (msg: string) =>
  Response.json({ data: null, code: 10010004, msg, success: false, time: Date.now() }, { status: 400 });

/** Any of an asset's markets, by the spelling that these routes take. */
function onAsset(handle: (asset: SimulatedAsset, query: URLSearchParams) => Response) {
  return (query: URLSearchParams) => {
    const base = /^(\w+)-(PERP-|\d{6}-)?USD[TC]?$/.exec(query.get('symbol') ?? '')?.[1];
    const asset = ASSETS.find(({ name }) => name === base);
    return asset ? handle(asset, query) : refusal('Invalid symbol');
  };
}

function marketRows({ name }: SimulatedAsset) {
  const shared = { baseCurrency: name, quoteCurrency: 'USDT', active: true };
  return [
    { symbol: `${name}-USDT`, type: 'Spot', tradeCurrency: name, ...shared },
    { symbol: `${name}-PERP-USDT`, type: 'FuturesPerpetual', tradeCurrency: `${name}-PERP`, ...shared },
  ];
}

const klines = onAsset((asset, query) => {
  const resolution = numberIn(query, 'resolution', 0);
  const limit = numberIn(query, 'limit', MOST_ROWS);
  const barMs = resolution * MINUTE;
  const from = numberIn(query, 'start', 0) * SECOND;
  const to = numberIn(query, 'end', Infinity) * SECOND;
  if (!RESOLUTIONS.includes(resolution) || limit > MOST_ROWS) return refusal('Invalid parameter');
  if (query.has('start') && query.has('end') && to - from >= MOST_ROWS * barMs) return refusal('Time range too large');
  const bars = simulatedBars(asset, { barMs, from, to, limit, keep: query.has('start') ? 'oldest' : 'newest' });
  const rows = bars.map(([time, open, high, low, close, volume]) =>
    [time / SECOND, open, high, low, close, (volume * close).toFixed(2)].map(String),
  );
  return btseReply(rows.reverse());
});

const recentFunding = onAsset((asset, query) => {
  const days = PERIOD_DAYS[query.get('period') ?? ''];
  if (!days) return refusal('Invalid period');
  const payments = simulatedPayments(asset, Date.now() - days * DAY);
  return btseReply(payments.map(({ time, rate }) => ({ timestamp: time + 911, rate: rate.toFixed(7) })));
});

/** BTSE's market list, candles and funding history. */
export const simulatedBtseCandles: SimulatedRoutes = {
  '/public-api/market/v1/markets': () => btseReply({ symbols: ASSETS.flatMap(marketRows) }),
  '/public-api/market/v1/klines': klines,
  '/public-api/market/v1/recentFundingHistory': recentFunding,
};

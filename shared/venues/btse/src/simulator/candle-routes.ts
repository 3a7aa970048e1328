import { DAY, HOUR, isoTime, MINUTE, SECOND } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import type { SimulatedAsset } from '@marketglass/markets/simulation/prices';
import {
  numberIn,
  type SimulatedRoutes,
  simulatedBars,
  simulatedPayments,
} from '@marketglass/markets/simulation/series';

const ASSETS = Object.values(COINS);
const RESOLUTIONS = [1, 5, 15, 30, 60, 240, 360, 1440];
const MAX_ROWS = 300;
const PERIOD_DAYS: Record<string, number> = { '7D': 7, '2W': 14, '1M': 30 };

export const btseReply = (data: unknown) =>
  Response.json({ data, code: 1, msg: 'Success', success: true, time: Date.now() });

export const btseRefusal = (msg: string) =>
  Response.json({ data: [], code: 10010004, msg, success: false, time: Date.now() }, { status: 400 });

/** Any of an asset's markets, by the spelling that these routes take. */
function onAsset(handle: (asset: SimulatedAsset, query: URLSearchParams) => Response) {
  return (query: URLSearchParams) => {
    const base = /^(\w+)-(PERP-|\d{6}-)?USD[TC]?$/.exec(query.get('symbol') ?? '')?.[1];
    const asset = ASSETS.find(({ name }) => name === base);
    return asset ? handle(asset, query) : btseRefusal('Invalid symbol');
  };
}

export interface SimulatedBtseMarket {
  /** The short spelling, such as BTC-PERP. */
  symbol: string;
  /** The long spelling, such as BTC-PERP-USDT. */
  id: string;
  type: 'Spot' | 'FuturesPerpetual' | 'FuturesTimeBased';
  product: 'spot' | 'futures';
  asset: SimulatedAsset;
  /** Base coin in one contract; on spot, the smallest size. */
  unit: number;
}

const UNITS = { BTC: 0.00001, ETH: 0.0001, SOL: 0.01, XRP: 1, DOGE: 1 };
const EXPIRES_AT = (Math.floor(Date.now() / DAY) + 120) * DAY + 8 * HOUR;

function marketOf(coin: keyof typeof UNITS, suffix: string, type: SimulatedBtseMarket['type']): SimulatedBtseMarket {
  const symbol = `${coin}-${suffix}`;
  const isSpot = type === 'Spot';
  const id = isSpot ? symbol : `${symbol}-USDT`;
  return { symbol, id, type, product: isSpot ? 'spot' : 'futures', asset: COINS[coin], unit: UNITS[coin] };
}

export const BTSE_MARKETS = [
  ...(Object.keys(UNITS) as (keyof typeof UNITS)[]).flatMap((coin) => [
    marketOf(coin, 'USDT', 'Spot'),
    marketOf(coin, 'PERP', 'FuturesPerpetual'),
  ]),
  marketOf('BTC', isoTime(EXPIRES_AT).slice(2, 10).replaceAll('-', ''), 'FuturesTimeBased'),
];

function marketRow({ id, symbol, type, product, asset, unit }: SimulatedBtseMarket) {
  const isSpot = product === 'spot';
  const priceStep = (10 ** -asset.priceDecimals).toFixed(asset.priceDecimals);
  const sizeStep = isSpot ? String(unit) : '1';
  return {
    symbol: id,
    type,
    category: 'CRYPTO',
    tradeCurrency: isSpot ? asset.name : symbol,
    baseCurrency: asset.name,
    quoteCurrency: 'USDT',
    displayName: asset.name,
    active: true,
    minOrderPrice: priceStep,
    minPriceIncrement: priceStep,
    pricePrecision: asset.priceDecimals,
    minOrderSize: sizeStep,
    maxOrderSize: '5000000',
    minSizeIncrement: sizeStep,
    sizePrecision: sizeStep.split('.')[1]?.length ?? 0,
    ...(!isSpot && { contractSize: String(unit), availableSettlement: ['USD', 'USDT'] }),
    ...(type === 'FuturesTimeBased' && {
      contractStartTime: EXPIRES_AT - 180 * DAY,
      matchingStartTime: EXPIRES_AT - 180 * DAY + 15 * SECOND,
      becomeInactiveTime: EXPIRES_AT,
      contractEndTime: EXPIRES_AT + 30 * SECOND,
    }),
  };
}

const klines = onAsset((asset, query) => {
  const resolution = numberIn(query, 'resolution', 0);
  const limit = numberIn(query, 'limit', MAX_ROWS);
  const barMs = resolution * MINUTE;
  const from = numberIn(query, 'start', 0) * SECOND;
  const to = numberIn(query, 'end', Infinity) * SECOND;
  if (!RESOLUTIONS.includes(resolution) || limit > MAX_ROWS) return btseRefusal('Invalid parameter');
  if (query.has('start') && query.has('end') && to - from >= MAX_ROWS * barMs)
    return btseRefusal('Time range too large');
  const bars = simulatedBars(asset, { barMs, from, to, limit, keep: query.has('start') ? 'oldest' : 'newest' });
  const rows = bars.map(([time, open, high, low, close, volume]) =>
    [time / SECOND, open, high, low, close, (volume * close).toFixed(2)].map(String),
  );
  return btseReply(rows.reverse());
});

const recentFunding = onAsset((asset, query) => {
  const days = PERIOD_DAYS[query.get('period') ?? ''];
  if (!days) return btseRefusal('Invalid period');
  const payments = simulatedPayments(asset, Date.now() - days * DAY);
  return btseReply(payments.map(({ time, rate }) => ({ timestamp: time + 911, rate: rate.toFixed(7) })));
});

/** BTSE's market list, candles and funding history. */
export const simulatedBtseCandles: SimulatedRoutes = {
  '/public-api/market/v1/markets': () => btseReply({ symbols: BTSE_MARKETS.map(marketRow) }),
  '/public-api/market/v1/klines': klines,
  '/public-api/market/v1/recentFundingHistory': recentFunding,
};

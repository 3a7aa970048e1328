import { DAY, HOUR } from '@marketglass/core/time';
import { parseTimeframe } from '@marketglass/core/timeframe';
import { COINS } from '@marketglass/markets/simulation/coins';
import { type SimulatedAsset, simulatedPrice } from '@marketglass/markets/simulation/prices';
import { simulatedBars, simulatedFundingRate } from '@marketglass/markets/simulation/series';
import { type Handlers, type Query, text } from './wire.ts';

const HYPE = { name: 'HYPE', typicalPrice: 35, priceDecimals: 3, dailyMove: 0.05, hourlyVolume: 210_000 };
const KPEPE = { name: 'kPEPE', typicalPrice: 0.008, priceDecimals: 6, dailyMove: 0.06, hourlyVolume: 90_000_000 };
const XYZ100 = { name: 'XYZ100', typicalPrice: 25_000, priceDecimals: 0, dailyMove: 0.012, hourlyVolume: 300 };

const MAIN = { ...COINS, HYPE, kPEPE: KPEPE };
const BUILDER = { 'xyz:XYZ100': XYZ100 };
const SPOT = { '@107': HYPE, '@142': COINS.BTC };
const ALL = { ...MAIN, ...BUILDER, ...SPOT };
export type Coin = keyof typeof ALL;

export const DEXES = new Map<string, Record<string, SimulatedAsset>>([
  ['', MAIN],
  ['xyz', BUILDER],
]);
const ASSETS = new Map<string | undefined, SimulatedAsset>(Object.entries(ALL));

export const priceOf = (coin: Coin, time: number) => simulatedPrice(ALL[coin], time);

/** The shared rates are for eight hours, and Hyperliquid pays every hour. */
const hourlyRate = (asset: SimulatedAsset, time: number) => Number((simulatedFundingRate(asset, time) / 8).toFixed(9));

export const rateOf = (coin: Coin, time: number) => hourlyRate(ALL[coin], time);

function pricesOf(asset: SimulatedAsset) {
  const price = simulatedPrice(asset, Date.now());
  const volume = asset.hourlyVolume * 24;
  return {
    markPx: text(price),
    midPx: text(price),
    prevDayPx: text(simulatedPrice(asset, Date.now() - DAY)),
    dayNtlVlm: text(volume * price),
    dayBaseVlm: text(volume),
  };
}

function perpetuals({ dex = '' }: Query) {
  const listed = DEXES.get(dex);
  if (!listed) return undefined;
  const universe = Object.keys(listed).map((name) => ({ name, szDecimals: 4, maxLeverage: 20 }));
  const contexts = Object.values(listed).map((asset) => {
    const prices = pricesOf(asset);
    const funding = hourlyRate(asset, Math.ceil(Date.now() / HOUR) * HOUR).toFixed(9);
    return { ...prices, oraclePx: prices.markPx, funding, openInterest: text(asset.hourlyVolume * 30) };
  });
  return [{ universe, collateralToken: 0 }, contexts];
}

const SPOT_TERMS = {
  universe: [
    { name: '@107', index: 107, tokens: [150, 0], isCanonical: false },
    { name: '@142', index: 142, tokens: [197, 0], isCanonical: false },
  ],
  tokens: Object.entries({ USDC: 0, HYPE: 150, UBTC: 197 }).map(([name, index]) => ({ name, index })),
};

function candles({ req }: Query) {
  const asset = ASSETS.get(req?.coin);
  if (!req || !asset) return undefined;
  const barMs = parseTimeframe(req.interval).ms;
  const from = Math.max(req.startTime, Date.now() - 5000 * barMs);
  return simulatedBars(asset, { barMs, from, to: req.endTime, limit: 5000, keep: 'newest' }).map(([t, ...bar]) => {
    const [o, h, l, c, v] = bar.map(String);
    return { t, T: t + barMs - 1, s: req.coin, i: req.interval, o, c, h, l, v, n: 100 };
  });
}

/** A payment is stamped a little after its hour. */
function pastRates({ coin, startTime = 0, endTime = Infinity }: Query) {
  const asset = ASSETS.get(coin);
  if (!asset) return undefined;
  const first = Math.ceil(startTime / HOUR) * HOUR;
  return Array.from({ length: 500 }, (_, index) => first + index * HOUR)
    .filter((hour) => hour + 40 <= Math.min(endTime, Date.now()))
    .map((hour) => ({ coin, fundingRate: hourlyRate(asset, hour).toFixed(9), premium: '0.0', time: hour + 40 }));
}

export const marketHandlers: Handlers = {
  perpDexs: () => [null, { name: 'xyz', fullName: 'XYZ' }],
  metaAndAssetCtxs: perpetuals,
  spotMetaAndAssetCtxs: () => [SPOT_TERMS, Object.entries(SPOT).map(([coin, asset]) => ({ coin, ...pricesOf(asset) }))],
  candleSnapshot: candles,
  fundingHistory: pastRates,
};

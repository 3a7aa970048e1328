import { noise, seedOf } from '@marketglass/core/random';
import { HOUR, SECOND } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { type SimulatedAsset, simulatedPrice } from '@marketglass/markets/simulation/prices';
import { fundingHoursOf } from '@marketglass/markets/simulation/series';

export const ASSETS: SimulatedAsset[] = Object.values(COINS);

/** An exchange's replies by path. A path that ends in a slash is followed by a symbol. Undefined is an unknown symbol. */
export type Replies = Record<string, (query: URLSearchParams, symbol: string) => unknown>;

const MAX_ROWS = 500;
const OPEN_HOURS_OF_VOLUME = 60;

export const priceNow = (asset: SimulatedAsset) => simulatedPrice(asset, Date.now());
export const tickOf = (asset: SimulatedAsset) => 10 ** -asset.priceDecimals;
export const openInterestOf = (asset: SimulatedAsset) => asset.hourlyVolume * OPEN_HOURS_OF_VOLUME;

export function nextFundingTime(asset: SimulatedAsset): number {
  const interval = fundingHoursOf(asset) * HOUR;
  return (Math.floor(Date.now() / interval) + 1) * interval;
}

/** A handler for one market, which is named in the path or else by the query's `parameter`. */
export function forAsset(
  parameter: string,
  reply: (asset: SimulatedAsset, query: URLSearchParams, symbol: string) => unknown,
): Replies[string] {
  return (query, inPath) => {
    const symbol = inPath || (query.get(parameter) ?? '');
    const asset = ASSETS.find(({ name }) => new RegExp(`^${name}-?USDT(_PERP|-SWAP)?$`).test(symbol));
    return asset && reply(asset, query, symbol);
  };
}

/** An amount of the coin, counted in contracts of `contractSize`. */
function sizeAt(asset: SimulatedAsset, step: number, contractSize: number): string {
  const coins = (asset.hourlyVolume / 1000) * (0.1 + noise(seedOf(`${asset.name} size`), step));
  return (coins / contractSize).toFixed(4);
}

const rowsAsked = (limit: string | null) => ({ length: Math.min(Number(limit ?? 100), MAX_ROWS) });

/** Best prices first, as `[price, size]`. */
export function bookOf(asset: SimulatedAsset, limit: string | null, contractSize = 1) {
  const mid = priceNow(asset);
  const side = (direction: number) =>
    Array.from(rowsAsked(limit), (_, level) => [
      (mid + direction * (level + 1) * tickOf(asset)).toFixed(asset.priceDecimals),
      sizeAt(asset, 1000 + direction * (level + 1), contractSize),
    ]);
  return { bids: side(-1), asks: side(1) };
}

/** One trade a second, newest first. */
export function tradesOf(asset: SimulatedAsset, limit: string | null, contractSize = 1) {
  const latest = Math.floor(Date.now() / SECOND);
  return Array.from(rowsAsked(limit), (_, age) => {
    const id = latest - age;
    const time = id * SECOND;
    const side = noise(seedOf(`${asset.name} side`), id) < 0.5 ? 'buy' : 'sell';
    return { id, time, side, price: String(simulatedPrice(asset, time)), size: sizeAt(asset, id, contractSize) };
  });
}

import { multiply } from '@marketglass/core/decimal';
import { noise, seedOf } from '@marketglass/core/random';
import { DAY, HOUR, isoTime } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { type SimulatedAsset, simulatedPrice } from '@marketglass/markets/simulation/prices';

export type Product = 'spot' | 'futures';

export interface DemoMarket {
  /** The short spelling, such as BTC-PERP. */
  symbol: string;
  /** The long spelling, such as BTC-PERP-USDT. */
  id: string;
  type: 'Spot' | 'FuturesPerpetual' | 'FuturesTimeBased';
  product: Product;
  asset: SimulatedAsset;
  /** Base coin in one contract; on spot, the smallest size. */
  unit: number;
}

const UNITS = { BTC: 0.00001, ETH: 0.0001, SOL: 0.01, XRP: 1, DOGE: 1 };
/** When the one dated future expires. */
export const EXPIRES_AT = (Math.floor(Date.now() / DAY) + 120) * DAY + 8 * HOUR;

function marketOf(coin: keyof typeof UNITS, suffix: string, type: DemoMarket['type']): DemoMarket {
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

export function marketNamed(symbol: string): DemoMarket {
  const market = BTSE_MARKETS.find((candidate) => candidate.symbol === symbol);
  if (!market) throw new Error(`the simulated BTSE has no market ${symbol}`);
  return market;
}

/** The market's price at `time`, times `factor`, on its tick. */
export function priceOf({ asset }: DemoMarket, time: number, factor = 1): number {
  return Number((simulatedPrice(asset, time) * factor).toFixed(asset.priceDecimals));
}

/** A size worth about `value` USDT as the market's routes give it: contracts on futures, coins on spot. */
export function sizeWorth({ asset, unit, product }: DemoMarket, value: number): number {
  const units = Math.max(1, Number((value / asset.typicalPrice / unit).toPrecision(2)));
  return product === 'spot' ? multiply(Math.round(units), unit) : Math.round(units);
}

/** The quote value of a size as the market's routes give it. */
export function quoteValue({ product, unit }: DemoMarket, size: number, price: number): number {
  return multiply(size, price, product === 'spot' ? 1 : unit);
}

export function uuidOf(name: string): string {
  const seed = seedOf(name);
  let index = 0;
  return 'xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(noise(seed, index++) * 16).toString(16));
}

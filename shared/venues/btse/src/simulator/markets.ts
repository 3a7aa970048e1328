import { multiply } from '@marketglass/core/decimal';
import { noise, seedOf } from '@marketglass/core/random';
import { simulatedPrice } from '@marketglass/markets/simulation/prices';
import { BTSE_MARKETS, type SimulatedBtseMarket } from './candle-routes.ts';

export type DemoMarket = SimulatedBtseMarket;
export type Product = DemoMarket['product'];

export const MARKETS = BTSE_MARKETS;

export function marketNamed(symbol: string): DemoMarket {
  const market = MARKETS.find((candidate) => candidate.symbol === symbol);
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

import { multiply } from '@marketglass/core/decimal';
import { DAY } from '@marketglass/core/time';
import { COINS } from '@marketglass/exchange/simulation/coins';
import { type SimulatedAsset, simulatedPrice } from '@marketglass/exchange/simulation/prices';
import { noise, seedOf } from '@marketglass/exchange/simulation/random';

export type Product = 'spot' | 'futures';

export interface DemoMarket {
  symbol: string;
  id: string;
  type: 'Spot' | 'FuturesPerpetual' | 'FuturesTimeBased';
  product: Product;
  asset: SimulatedAsset;
  /** Base coin in one contract; on spot, the smallest size. */
  unit: number;
}

const UNITS = { BTC: 0.00001, ETH: 0.0001, SOL: 0.01, XRP: 1, DOGE: 1 };

function marketOf(coin: keyof typeof COINS, suffix: string, type: DemoMarket['type']): DemoMarket {
  const symbol = `${coin}-${suffix}`;
  const isSpot = type === 'Spot';
  const id = isSpot ? symbol : `${symbol}-USDT`;
  return { symbol, id, type, product: isSpot ? 'spot' : 'futures', asset: COINS[coin], unit: UNITS[coin] };
}

const expiry = new Date(Date.now() + 120 * DAY).toISOString().replace(/^\d\d(\d\d)-(\d\d).*/, '$1$225');

export const MARKETS = [
  ...(Object.keys(UNITS) as (keyof typeof UNITS)[]).flatMap((coin) => [
    marketOf(coin, 'USDT', 'Spot'),
    marketOf(coin, 'PERP', 'FuturesPerpetual'),
  ]),
  marketOf('BTC', expiry, 'FuturesTimeBased'),
];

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

export function uuidOf(name: string): string {
  const seed = seedOf(name);
  let index = 0;
  return 'xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(noise(seed, index++) * 16).toString(16));
}

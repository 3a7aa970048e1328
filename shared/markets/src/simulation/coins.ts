import type { SimulatedAsset } from './prices.ts';

/** The coins that the simulated crypto venues list. */
export const COINS = {
  BTC: { name: 'BTC', typicalPrice: 85_000, priceDecimals: 1, dailyMove: 0.025, hourlyVolume: 420 },
  ETH: { name: 'ETH', typicalPrice: 3100, priceDecimals: 2, dailyMove: 0.034, hourlyVolume: 6500 },
  SOL: { name: 'SOL', typicalPrice: 150, priceDecimals: 3, dailyMove: 0.042, hourlyVolume: 48_000 },
  XRP: { name: 'XRP', typicalPrice: 2.1, priceDecimals: 4, dailyMove: 0.04, hourlyVolume: 2_400_000 },
  DOGE: { name: 'DOGE', typicalPrice: 0.17, priceDecimals: 5, dailyMove: 0.048, hourlyVolume: 19_000_000 },
} satisfies Record<string, SimulatedAsset>;

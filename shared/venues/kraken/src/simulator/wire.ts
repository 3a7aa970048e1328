import { COINS } from '@marketglass/markets/simulation/coins';
import type { SimulatedAsset } from '@marketglass/markets/simulation/prices';

export const V3 = '/derivatives/api/v3';

export const iso = (time: number) => new Date(time).toISOString();
export const rounded = (amount: number, decimals = 4) => Number(amount.toFixed(decimals));

export const spotReply = (result: unknown) => Response.json({ error: [], result });
export const futuresReply = (body: object) =>
  Response.json({ result: 'success', ...body, serverTime: iso(Date.now()) });

const TETHER: SimulatedAsset = { name: 'USDT', typicalPrice: 1, priceDecimals: 4, dailyMove: 0, hourlyVolume: 9e6 };

/** Each is quoted in dollars. */
export const PAIRS = [
  { id: 'XXBTZUSD', code: 'XXBT', name: 'XBT', coin: COINS.BTC },
  { id: 'XETHZUSD', code: 'XETH', name: 'ETH', coin: COINS.ETH },
  { id: 'SOLUSD', code: 'SOL', name: 'SOL', coin: COINS.SOL },
  { id: 'XDGUSD', code: 'XXDG', name: 'XDG', coin: COINS.DOGE },
  { id: 'USDTZUSD', code: 'USDT', name: 'USDT', coin: TETHER },
];

export const CONTRACTS = [
  { symbol: 'PF_XBTUSD', base: 'XBT', coin: COINS.BTC, isInverse: false },
  { symbol: 'PF_ETHUSD', base: 'ETH', coin: COINS.ETH, isInverse: false },
  { symbol: 'PF_SOLUSD', base: 'SOL', coin: COINS.SOL, isInverse: false },
  { symbol: 'PI_XBTUSD', base: 'XBT', coin: COINS.BTC, isInverse: true },
];

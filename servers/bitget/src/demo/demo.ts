import { simulatedBinanceCandles } from '@marketglass/candles/simulation/binance';
import { simulatedBitgetCandles } from '@marketglass/candles/simulation/bitget';
import { bitgetRefusal } from '@marketglass/candles/simulation/bitget-markets';
import { simulatedBtseCandles } from '@marketglass/candles/simulation/btse';
import type { Demo } from '@marketglass/toolkit/server';

/** Bitget, and the public candles of the other exchanges that a backtest can name. */
export function createDemo(): Demo {
  const publicRoutes = { ...simulatedBitgetCandles(), ...simulatedBinanceCandles, ...simulatedBtseCandles };
  return {
    environment: {},
    venue(request) {
      const { pathname, searchParams } = new URL(request.url);
      return publicRoutes[pathname]?.(searchParams) ?? bitgetRefusal('40404', 'Request URL NOT FOUND', 404);
    },
  };
}

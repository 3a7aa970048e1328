import type { Terms } from '@marketglass/backtest/simulation/study';
import type { Bars } from '@marketglass/core/bars';
import type { Candles } from '@marketglass/markets/model/candles';
import type { Market } from '@marketglass/markets/model/market';

/** Prices that were once 32-bit floats, as Yahoo's were, are off their tick by up to this share. */
const FLOAT_NOISE = 1.2e-7;
const MAX_DECIMALS = 15;
/** Fewer bars than this may all have round prices by chance, so they show no step above 1. */
const BARS_TO_TRUST = 50;

const TYPES: Record<string, string> = { spot: 'crypto', perpetual: 'crypto', equity: 'stock', future: 'futures' };

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

/** The largest step that every price is a multiple of, such as 0.01, 0.05 or 0.25. */
function smallestStep({ open, high, low, close }: Bars): number {
  let decimals = 0;
  let scale = 1;
  let units = 0;
  for (const prices of [open, high, low, close]) {
    for (let bar = 0; bar < prices.length; bar++) {
      const price = prices[bar] ?? 0;
      if (!(price > 0)) continue;
      while (
        decimals < MAX_DECIMALS &&
        Math.abs(price * scale - Math.round(price * scale)) > FLOAT_NOISE * price * scale
      ) {
        decimals++;
        scale *= 10;
        units *= 10;
      }
      if (units !== 1) units = greatestDivisor(Math.round(price * scale), units);
    }
  }
  const step = (units || 1) / scale;
  return close.length < BARS_TO_TRUST ? Math.min(1, step) : step;
}

export const timezoneOf = ({ calendar }: Candles) => calendar?.timezone ?? 'UTC';

/** A listed market's terms, under the ticker that TradingView gives it. */
export function listedTerms(listed: Market, exchange: string, timezone: string, bars: Bars): Terms {
  const type = TYPES[listed.market] ?? listed.market;
  const pair = `${listed.base}${listed.quote}${listed.market === 'perpetual' ? '.P' : ''}`;
  return {
    ticker: type === 'crypto' ? pair : type === 'stock' ? listed.base : listed.symbol,
    prefix: (listed.exchange ?? exchange).toUpperCase(),
    baseCurrency: type === 'crypto' ? listed.base : '',
    currency: listed.quote,
    type,
    tickSize: listed.priceStep ?? smallestStep(bars),
    lotSize: listed.quantityStep ?? 0,
    timezone,
  };
}

/** Supplied candles say nothing of their market but its name and whether it closes. */
export function suppliedTerms(symbol: string, closes: boolean, timezone: string, bars: Bars): Terms {
  const type = closes ? 'stock' : 'crypto';
  return {
    ticker: symbol,
    prefix: '',
    baseCurrency: '',
    currency: '',
    type,
    tickSize: smallestStep(bars),
    lotSize: 0,
    timezone,
  };
}

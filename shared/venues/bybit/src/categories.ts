import type { MarketKind } from '@marketglass/markets/model/market';

/** Bybit's products. Nearly every route reads one at a time. */
export type Category = 'spot' | 'linear' | 'inverse' | 'option';

export function categoriesOf(kind?: MarketKind): Category[] {
  const contracts: Category[] = ['linear', 'inverse', 'option'];
  if (!kind) return ['spot', ...contracts];
  return kind === 'spot' ? ['spot'] : contracts;
}

/** BTCUSD, or BTCUSDH26 with the month and the year of its expiry. */
const INVERSE_SYMBOL = /^(?<coin>.+)USD(?<expiry>[A-Z]\d\d)?$/;

/** Goes by the symbol, since a fill may be on a contract that has expired and left the market list. */
export function marketTypeOf(category: Category, symbol: string): string {
  if (category === 'spot' || category === 'option') return category;
  const isDated = category === 'linear' ? symbol.includes('-') : INVERSE_SYMBOL.exec(symbol)?.groups?.expiry;
  return isDated ? 'future' : 'perpetual';
}

/** USDT contracts say so in their symbols. USDC contracts do not: BTCPERP, BTC-26DEC25. */
export function settleCoinOf(category: Category, symbol: string): string | null {
  if (category === 'spot') return null;
  if (category === 'inverse') return INVERSE_SYMBOL.exec(symbol)?.groups?.coin ?? null;
  return /USDT($|-)/.test(symbol) ? 'USDT' : 'USDC';
}

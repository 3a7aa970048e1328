import type { MarketKind } from '@marketglass/markets/model/market';

export const MAIN_DEX = '';
export const USDC = 'USDC';

/** `@107` and `PURR/USDC` are spot pairs, `#10` is one side of a prediction, and the rest are perpetuals. */
export function marketOf(symbol: string): 'spot' | 'outcome' | 'perpetual' {
  if (symbol.startsWith('#')) return 'outcome';
  return symbol.startsWith('@') || symbol.includes('/') ? 'spot' : 'perpetual';
}

export const kindOf = (symbol: string): MarketKind => (marketOf(symbol) === 'perpetual' ? 'futures' : 'spot');

/** A builder's perpetual is named after its dex, as in `xyz:XYZ100`. */
export const dexOf = (symbol: string) => symbol.slice(0, Math.max(0, symbol.indexOf(':')));

/** A request without `dex` is about the main one. */
export const dexParams = (dex: string) => (dex === MAIN_DEX ? {} : { dex });

export const walletOf = (dex: string) => (dex === MAIN_DEX ? 'perps' : `perps:${dex}`);

/** One kPEPE is 1,000 PEPE. */
export function lotOf(symbol: string) {
  return /^k[A-Z\d]+$/.test(symbol) ? { asset: symbol.slice(1), size: 1000 } : undefined;
}

import type { MarketKind } from '@marketglass/markets/model/market';

export const PRODUCT_TYPES = ['USDT-FUTURES', 'USDC-FUTURES', 'COIN-FUTURES'] as const;
export type ProductType = (typeof PRODUCT_TYPES)[number];

/**
 * Coin-margined contracts are served by the v3 routes alone, whatever the account's mode. Their sizes count contracts
 * of 1 USD, where every other market's count the base coin.
 */
export const COIN_MARGINED = 'COIN-FUTURES' satisfies ProductType;

/** Bitget's product lines. No request covers more than one. */
export type Category = 'SPOT' | 'MARGIN' | ProductType;

export const CATEGORY_NAMES: Record<Category, string> = {
  SPOT: 'Spot',
  MARGIN: 'Margin',
  'USDT-FUTURES': 'USDT futures',
  'USDC-FUTURES': 'USDC futures',
  'COIN-FUTURES': 'Coin-margined futures',
};

/** Matches the symbol of a dated future: ETHUSD_231229, BTCUSDH26 or BTCCMZ26. */
const DATED_SYMBOL = /(_\d{6}|(USD[TC]?|CM)[FGHJKMNQUVXZ]\d\d)(_CM)?$/;

export const isFutures = (category: string): category is ProductType => category.endsWith('-FUTURES');

export const categoryOf = (market: { productType: ProductType | undefined }): Category => market.productType ?? 'SPOT';

export function categoriesOf(kind: MarketKind | undefined): Category[] {
  return [...(kind === 'futures' ? [] : (['SPOT'] as const)), ...(kind === 'spot' ? [] : PRODUCT_TYPES)];
}

/**
 * Whether a row is of a spot, margin, perpetual or dated market. It is read from the symbol, so that listing an account
 * needs no market list and works for delisted contracts too.
 */
export function marketWord(category: string, symbol: string): string {
  if (!isFutures(category)) return category.toLowerCase();
  return DATED_SYMBOL.test(symbol) ? 'future' : 'perpetual';
}

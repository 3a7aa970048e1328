import type { MarketKind } from '@marketglass/markets/model/market';
import type { BitgetMarket, ProductType } from './market/markets.ts';
import { PRODUCT_TYPES } from './market/markets.ts';

/** Bitget keeps each of these behind requests of its own. */
export type Category = 'SPOT' | 'MARGIN' | ProductType;

export const CATEGORY_NAMES: Record<Category, string> = {
  SPOT: 'Spot',
  MARGIN: 'Margin',
  'USDT-FUTURES': 'USDT futures',
  'USDC-FUTURES': 'USDC futures',
  'COIN-FUTURES': 'Coin-margined futures',
};

/** ETHUSD_231229, BTCUSDH26 or BTCCMZ26. */
const DATED_SYMBOL = /(_\d{6}|(USD[TC]?|CM)[FGHJKMNQUVXZ]\d\d)(_CM)?$/;

export const isFutures = (category: string): category is ProductType => category.endsWith('-FUTURES');

export const categoryOf = (market: BitgetMarket): Category => market.productType ?? 'SPOT';

export function categoriesOf(kind: MarketKind | undefined): Category[] {
  return [...(kind === 'futures' ? [] : (['SPOT'] as const)), ...(kind === 'spot' ? [] : PRODUCT_TYPES)];
}

/** Read from the symbol, so that an account can be listed without the market lists, delisted contracts included. */
export function marketWord(category: string, symbol: string): string {
  if (!isFutures(category)) return category.toLowerCase();
  return DATED_SYMBOL.test(symbol) ? 'future' : 'perpetual';
}

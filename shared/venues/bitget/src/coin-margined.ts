import { divide } from '@marketglass/core/decimal';

/** Converts a coin-margined size, which is in USD, to coins at a price. Gives null if either is unknown. */
export function coinsAt(price: number | null, usd: number | null): number | null {
  if (usd === 0) return 0;
  return price === null || usd === null ? null : divide(usd, price);
}

/** Like `coinsAt`, for a book level or a trade. Their schemas refuse a price that is not above zero. */
export const tradedCoinsAt = (price: number, usd: number) => coinsAt(price, usd) ?? Number.NaN;

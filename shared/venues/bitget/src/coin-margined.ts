import { divide } from '@marketglass/core/decimal';

/** The coins that a coin-margined size, which is in USD, comes to at a price. Null where either is unknown. */
export function coinsAt(price: number | null, usd: number | null): number | null {
  if (usd === 0) return 0;
  return price === null || usd === null ? null : divide(usd, price);
}

/** The same for a level or a trade, whose reply is refused unless its price is above zero. */
export const tradedCoinsAt = (price: number, usd: number) => coinsAt(price, usd) ?? Number.NaN;

import { z } from 'zod';

export const figure = z.number().nullable();

/** How each stablecoin was priced, and each coin that took another venue's price. */
export const pricingOutput = { pricing: z.record(z.string(), z.string()) };

/** Eight decimals by default, which is the smallest unit of most coins. Adding zero turns -0 into 0. */
export const rounded = (amount: number | null, decimals = 8) =>
  amount === null ? null : Number(amount.toFixed(decimals)) + 0;

import type { Market } from './study.ts';

/** The fee, as a fraction a side, where neither the caller nor the venue gives one. */
export const DEFAULT_FEES = 0.0006;

/** The fee for a strategy that names none. */
export const defaultFeeOf = ({ takerFee }: Market) => takerFee ?? DEFAULT_FEES;

import type { Tariff } from '@marketglass/core/tariff';

export type MarketKind = 'spot' | 'futures';

/** The market that an answer is about. */
export interface MarketName {
  /** The venue's own spelling. */
  symbol: string;
  /** `spot`, `perpetual`, `future`, `equity`, `option`... */
  market: string;
}

/** A listed market. It holds all that is needed to read its prices and sizes, so that no caller parses a symbol. */
export interface Market extends MarketName {
  /** A second spelling of the venue's own, where some of its routes take another. */
  id?: string;
  base: string;
  /** The base as the venue's symbol writes it, where that differs: TRUMP-PERP trades TRUMPSOL. */
  baseInSymbol?: string;
  /** Set where `base` is a lot of many coins: one 1000PEPE is `{ asset: 'PEPE', size: 1000 }`. */
  lot?: { asset: string; size: number };
  quote: string;
  /** The asset that a contract's profit is paid in. Null where the base itself changes hands, as on spot. */
  settle: string | null;
  /**
   * What one unit of the venue's sizes stands for: an amount of the base or, on an inverse contract, of the quote.
   * 1 on spot. Null when the venue does not say.
   */
  contractSize: number | null;
  /** The smallest step of a price, and of an order's size in the base. Null or left out where the venue does not say. */
  priceStep?: number | null;
  quantityStep?: number | null;
  /** Where it is listed, at a broker that reaches several exchanges. */
  exchange?: string;
  listedAt: number | null;
  /** When a dated contract expires. It may be left out where the symbol ends in its YYMMDD. */
  expiresAt?: number | null;
  /** When the venue closed the market for good, or will. */
  delistedAt?: number | null | undefined;
  /** Whether the venue has the market open for trading. Left out where it does not say. */
  isTrading?: boolean | undefined;
  /** A fraction a side, where the venue publishes it. Null if it should have, and did not. */
  takerFee?: number | null;
  /** The charges, at a broker where they are no plain fraction. */
  tariff?: Tariff;
}

import type { Extra } from './order.ts';

/** One asset in one wallet. No money is in two rows, so rows of one asset may be added up. */
export interface Balance {
  /** `spot`, `unified`, `funding`, `cross`... */
  wallet: string;
  asset: string;
  total: number;
  available: number | null;
  /** Held by orders or as margin. */
  locked: number | null;
  unrealizedPnl: number | null;
  extra?: Extra;
}

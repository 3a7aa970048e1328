import type { Extra } from './order.ts';

/**
 * - `realized_pnl`: profit or loss on derivatives and margin, before fees and funding.
 * - `fee`: trading and liquidation fees and interest. A rebate is a positive amount.
 * - `deposit`, `withdrawal`: money from or to the outside. A withdrawal is all that left, its fee included.
 * - `transfer`: a move between the account's own wallets, loans included.
 * - `trade`: one side of an exchange of coins, which is not profit.
 * - `other`: rewards, bonuses and every type that we do not know.
 */
export type LedgerType = 'realized_pnl' | 'funding' | 'fee' | 'deposit' | 'withdrawal' | 'transfer' | 'trade' | 'other';

/** One movement of money. A venue's row that holds a profit, a fee and funding becomes three entries. */
export interface LedgerEntry {
  /** Unique in the account, and the same in every call. */
  id: string;
  time: number;
  type: LedgerType;
  asset: string;
  /** Positive into the account, negative out of it. */
  amount: number;
  /** The market that it is about, in the venue's own spelling. */
  symbol: string | null;
  wallet: string | null;
  /** The venue's own word for the type. */
  venueType: string;
  extra?: Extra;
}

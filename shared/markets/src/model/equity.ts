/** What one wallet is worth in one asset. An account's rows add up to its net worth, with nothing counted twice. */
export interface WalletEquity {
  wallet: string;
  asset: string;
  /** With the unrealized profit of the wallet's positions, and after loans and interest. Negative for a debt. */
  quantity: number;
  /** Set where the venue gives only the wallet's value, in `asset`, and not what it holds. */
  isValueOnly?: boolean;
}

import { type Table, toTable } from '@marketglass/toolkit/table';
import type { Wallet } from '@marketglass/venue-btse';

/** One row for each futures wallet, valued over all its assets. */
export function marginTable(wallets: readonly Wallet[]): Table {
  return toTable(
    wallets.flatMap(({ name, margin }) =>
      margin
        ? {
            wallet: name,
            total_value: margin.totalValue,
            margin_balance: margin.marginBalance,
            available_balance: margin.availableBalance,
            unrealized_pnl: margin.unrealisedProfitLoss,
            maintenance_margin: margin.maintenanceMargin,
            order_margin: margin.openMargin,
          }
        : [],
    ),
  );
}

import type { Listing } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import { type Table, toTable } from '@marketglass/toolkit/table';
import type { Wallet } from '@marketglass/venue-btse/wallets';

export function balancesOf(wallets: Listing<Wallet>): Listing<Balance> {
  return { ...wallets, items: wallets.items.flatMap(({ balances }) => balances) };
}

/** One row for each futures wallet, valued over all its assets. */
export function marginTable({ items }: Listing<Wallet>): Table {
  return toTable(
    items.flatMap(({ name, margin }) =>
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

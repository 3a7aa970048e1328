import {
  epochMs,
  identifier,
  nonZeroNumeric,
  numeric,
  optionalNumeric,
  optionalText,
  sideField,
  upperText,
} from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import type { MarketKind } from '@marketglass/markets/model/market';
import { z } from 'zod';
import { attachedOrder, code, direction, flag } from './fields.ts';

export const position = z.object({
  symbol: upperText,
  side: sideField,
  positionDirection: direction,
  positionId: optionalText,
  walletName: optionalText,
  /** The size is in contracts. */
  size: numeric,
  contractSize: nonZeroNumeric,
  entryPrice: numeric,
  markPrice: numeric,
  liquidationPrice: numeric,
  liquidationInProgress: flag,
  orderValue: optionalNumeric,
  unrealizedProfitLoss: numeric,
  totalMaintenanceMargin: optionalNumeric,
  marginType: code,
  isolatedLeverage: nonZeroNumeric,
  currentLeverage: nonZeroNumeric,
  settleWithAsset: optionalText,
  takeProfitOrder: attachedOrder,
  stopLossOrder: attachedOrder,
});

export const spotBalance = z.object({ asset: z.string().min(1), totalAmount: numeric, availableAmount: numeric });

export const investment = z.object({ id: identifier, currency: z.string().min(1), investAmt: numeric });

const holdings = z.array(z.object({ currency: z.string().min(1), balance: numeric }));

export const futuresWallet = z.object({
  wallet: z.string().min(1),
  totalValue: numeric,
  marginBalance: numeric,
  availableBalance: numeric,
  unrealisedProfitLoss: numeric,
  maintenanceMargin: optionalNumeric,
  openMargin: optionalNumeric,
  assets: holdings,
  assetsInUse: holdings.nullish(),
});

const fill = z.object({
  tradeId: identifier,
  orderId: identifier,
  clOrderID: optionalText,
  timestamp: epochMs,
  symbol: upperText,
  side: sideField,
  filledPrice: numeric,
  /** On futures this is in contracts. The row's `price` and `size` are the order's, not the fill's. */
  filledSize: numeric,
  contractSize: nonZeroNumeric,
  feeAmount: optionalNumeric,
  feeCurrency: optionalText,
  realizedPnl: optionalNumeric,
  /** BTSE's table of fields spells it this way, and its example reply the other way. */
  realizedPnL: optionalNumeric,
});

export function lacksMoney(row: FillRow, product: MarketKind): boolean {
  const lacksProfit = product === 'futures' && (row.realizedPnl ?? row.realizedPnL) === null;
  return lacksProfit || row.feeAmount === null || row.feeCurrency === null;
}

/** A fill that lacks its fee or profit stays listed, but the cache must not keep such a list for long. */
export const fillsOn = (product: MarketKind) =>
  rowsOf(fill).transform((list) => ({ ...list, complete: !list.rows.some((row) => lacksMoney(row, product)) }));

export const ledgerEntry = z.object({
  orderId: identifier,
  timestamp: epochMs,
  wallet: optionalText,
  type: code,
  status: code,
  currency: z.string().min(1),
  amount: numeric,
  fees: optionalNumeric,
  description: optionalText,
});

/**
 * A wallet v1 entry, mapped to the field names of the older routes. Its fee is `fee` in BTSE's specification and
 * `fees` in a recorded reply.
 */
export const walletEntry = z
  .object({
    transactionRef: identifier,
    transactionTime: epochMs,
    walletName: optionalText,
    type: code,
    status: code,
    asset: z.string().min(1),
    amount: optionalNumeric,
    netAmount: numeric,
    fee: optionalNumeric,
    fees: optionalNumeric,
    description: optionalText,
  })
  .transform(
    (row): LedgerRow => ({
      orderId: row.transactionRef,
      timestamp: row.transactionTime,
      wallet: row.walletName,
      type: row.type,
      status: row.status,
      currency: row.asset,
      amount: row.amount ?? row.netAmount,
      fees: row.fees ?? row.fee,
      description: row.description,
    }),
  );

export const fee = z.object({ symbol: upperText, makerFee: numeric, takerFee: numeric });

export const leverage = z.object({
  symbol: upperText,
  leverage: numeric,
  marginMode: optionalText,
  positionDirection: direction,
});

export const riskLimit = z.object({ symbol: upperText, riskLimit: numeric, riskLimitLevel: optionalNumeric });

export type FillRow = z.output<typeof fill>;
export type PositionRow = z.output<typeof position>;
export type FuturesWalletRow = z.output<typeof futuresWallet>;
export type LedgerRow = z.output<typeof ledgerEntry>;

import {
  epochMs,
  identifier,
  nonZeroNumeric,
  numeric,
  optionalNumeric,
  optionalText,
  sideField,
  upperText,
} from '@marketglass/exchange/reply-fields';
import { z } from 'zod';
import { attachedOrder, code, direction, flag } from './fields.ts';

export const position = z.object({
  symbol: upperText,
  side: sideField,
  positionDirection: direction,
  positionId: optionalText,
  walletName: optionalText,
  /** Contracts. */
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

export const spotBalance = z.object({ currency: z.string().min(1), total: numeric, available: numeric });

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

export const fill = z.object({
  tradeId: identifier,
  orderId: identifier,
  clOrderID: optionalText,
  timestamp: epochMs,
  symbol: upperText,
  side: sideField,
  filledPrice: numeric,
  /** Contracts on futures. `price` and `size` are the order's, not the fill's. */
  filledSize: numeric,
  contractSize: nonZeroNumeric,
  feeAmount: optionalNumeric,
  feeCurrency: optionalText,
  realizedPnl: optionalNumeric,
});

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

export const fee = z.object({ symbol: upperText, makerFee: numeric, takerFee: numeric });

export const leverage = z.object({
  symbol: upperText,
  leverage: numeric,
  marginMode: optionalText,
  positionDirection: direction,
});

export const riskLimit = z.object({ symbol: upperText, riskLimit: numeric, riskLimitLevel: optionalNumeric });

export type PositionRow = z.output<typeof position>;
export type FuturesWalletRow = z.output<typeof futuresWallet>;
export type LedgerRow = z.output<typeof ledgerEntry>;

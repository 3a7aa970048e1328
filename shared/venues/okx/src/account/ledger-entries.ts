import { sum } from '@marketglass/core/decimal';
import type { LedgerEntry, LedgerType } from '@marketglass/markets/model/ledger';
import type { FundingBillRow, TradingBillRow } from './replies.ts';

function byCode(codes: Partial<Record<LedgerType, number[]>>): Map<string, LedgerType> {
  const groups = Object.entries(codes) as [LedgerType, number[]][];
  return new Map(groups.flatMap(([type, list]) => list.map((code) => [String(code), type] as const)));
}

const TRADING_TYPES = byCode({
  // Trade, delivery, liquidation, ADL, clawback, delta hedge, block trade, spread, moved position and settlement.
  realized_pnl: [2, 3, 5, 9, 10, 13, 14, 24, 32, 34],
  funding: [8],
  // Interest.
  fee: [7],
  // Between wallets, isolated margin, bots, borrowing, repaying and structured products.
  transfer: [1, 6, 12, 15, 16, 22, 26, 33],
  // Conversions, whether forced or asked for.
  trade: [4, 11, 27, 28, 29, 30],
});

/** The funding account has codes of its own. */
const FUNDING_TYPES = byCode({
  deposit: [1],
  // A withdrawal, its cancellation, its network fee and that fee's refund.
  withdrawal: [2, 13, 221, 222],
  // Sub-accounts, savings, staking, the trading account, flexible loans and fixed terms.
  transfer: [20, 21, 22, 23, 75, 76, 80, 82, 130, 131, 212, 213, 214, 215, 216, 217, 218, 219, 304, 305, 306],
  trade: [61],
  // Airdrops, rewards, yields and commissions.
  other: [28, 48, 83, 139, 150, 151, 229, 307, 308, 309],
});

export const isKnownTradingBill = ({ type }: TradingBillRow) => TRADING_TYPES.has(type);
export const isKnownFundingBill = ({ type }: FundingBillRow) => FUNDING_TYPES.has(type);
export const isBotTransfer = ({ type }: TradingBillRow) => type === '12';

/** What a bill holds besides its fee. */
function partsOf({ type: code, instType, balChg, posBalChg, pnl, fee }: TradingBillRow): [LedgerType, number][] {
  const type = TRADING_TYPES.get(code) ?? 'other';
  // Funding is in `pnl`, although it is not the profit of a trade.
  if (type === 'funding') return [[type, pnl]];
  if (type === 'transfer') return [[type, sum([balChg, -fee])]];
  // An isolated position may pay from its own margin, and leave the wallet's balance as it was.
  const change = sum([balChg, posBalChg, -fee]);
  if (type !== 'realized_pnl') return [[type, change]];
  // On a future the rest is only margin. Elsewhere coins or a premium changed hands.
  const exchanged = instType === 'SWAP' || instType === 'FUTURES' ? 0 : sum([change, -pnl]);
  return [
    [type, pnl],
    ['trade', exchanged],
  ];
}

export function tradingEntries(bill: TradingBillRow): LedgerEntry[] {
  const parts: [LedgerType, number][] = [['fee', bill.fee], ...partsOf(bill)];
  return parts
    .map(([type, amount], index) => ({
      id: `trading:${bill.billId}:${index}`,
      time: bill.ts,
      type,
      asset: bill.ccy,
      amount,
      symbol: bill.instId,
      wallet: 'trading',
      venueType: bill.subType ? `${bill.type}/${bill.subType}` : bill.type,
    }))
    .filter(({ amount }) => amount !== 0);
}

export function fundingEntry({ billId, ts, type, ccy, balChg }: FundingBillRow): LedgerEntry {
  return {
    id: `funding:${billId}`,
    time: ts,
    type: FUNDING_TYPES.get(type) ?? 'other',
    asset: ccy,
    amount: balChg,
    symbol: null,
    wallet: 'funding',
    venueType: type,
  };
}

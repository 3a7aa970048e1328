import type { LedgerType } from '@marketglass/markets/model/ledger';

/** Binance's words for each of our types, over futures income, margin flows and option bills. */
const WORDS: [LedgerType, RegExp][] = [
  // The second is spelled as Binance spells it.
  ['realized_pnl', /^(REALIZED_PNL|DELIVERED_SETTELMENT|OPTIONS_SETTLE_PROFIT)$/],
  ['funding', /^FUNDING_FEE$/],
  ['fee', /^(FEE|(TRADING_)?COMMISSION|INSURANCE_CLEAR|(LIQUIDATION|POSITION_LIMIT_INCREASE)_FEE)$/],
  ['fee', /_REBATE$|^(FEE|COMMISSION)_RETURN$/],
  ['transfer', /(^|_)TRANSFER$|^COIN_SWAP_|^(AUTO_EXCHANGE|BORROW|REPAY|REPAY_LIQUIDATION)$/],
  ['trade', /^(BUY|SELL)_(INCOME|EXPENSE|LIQUIDATION)$|^SMALL_(BALANCE_)?CONVERT$/],
  ['other', /_(BONUS|REWARD|KICKBACK)$/],
];

/** Undefined for a word that we do not know. */
export function ledgerTypeOf(word: string): LedgerType | undefined {
  return WORDS.find(([, pattern]) => pattern.test(word))?.[0];
}

/** Margin flows that can only take money out. Binance does not document whether their amounts carry a sign. */
export const isMarginOutflow = (word: string) => /^(TRADING_COMMISSION|LIQUIDATION_FEE|REPAY|\w+_EXPENSE)$/.test(word);

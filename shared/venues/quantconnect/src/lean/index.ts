// LEAN's data model, and the functions that read and interpret it.
export { type Backtest, describeSource, hasOrders, runWarnings, type SourceKind } from './backtest.ts';
export { EQUITY_CHART, type Point, type Series, thin } from './chart.ts';
export { ORDER_TYPES, readStatus } from './codes.ts';
export { currencyInName, DOLLAR_SIGN_CURRENCIES, hasOnlyDollarSign, statedCurrencyOf } from './currency.ts';
export type { Curves } from './curves.ts';
export {
  addFees,
  closingPriceOf,
  type Fill,
  feesOf,
  fillsOf,
  hasFillTime,
  hasUnknownFills,
  isDelivery,
  isExercise,
  isUndated,
  messageOn,
  NO_FEE,
  settlementOf,
} from './fills.ts';
export type { Holding } from './holdings.ts';
export { type Fee, type LeanOrder, lacksSecurityId } from './order.ts';
export type { ReportedTrade } from './reported-trade.ts';
export {
  exchangeCodeOf,
  rootOf,
  type Security,
  securityFilter,
  securityFromId,
  securityFromTicker,
} from './security.ts';
export { readSummary, type Summary, statisticValue, type TextMap } from './summary.ts';

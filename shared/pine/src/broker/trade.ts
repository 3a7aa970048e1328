import type { EquityCurve } from './equity-curve.ts';

/** One row of TradingView's list of trades. */
export interface PineTrade {
  entryId: string;
  /** Empty while it is open. */
  exitId: string;
  /** Negative for a short. */
  quantity: number;
  entryBar: number;
  entryPrice: number;
  /** Whether the fill was at the bar's open, and not later in it. */
  entersAtOpen: boolean;
  /** For a trade still open, the last bar and its close. */
  exitBar: number;
  exitPrice: number;
  exitsAtOpen: boolean;
  /** After commission. */
  profit: number;
  commission: number;
  runup: number;
  drawdown: number;
  reason: 'signal' | 'stop_loss' | 'trailing_stop' | 'take_profit' | 'margin_call' | 'risk_rule' | 'open';
}

export interface BrokerResult {
  /** Closed trades in the order that they closed, then the open ones. */
  trades: PineTrade[];
  /** Indexed like the chart's bars. It means nothing past the last bar that was run. */
  equity: EquityCurve;
  /** Fills that rest on the assumed path: their bar reached levels on both sides, or they were made at its high or low. */
  pathDependentFills: number;
  /** The largest position's value over the equity when it was opened. */
  peakLeverage: number;
  ordersPlaced: number;
  /** Entries not made for want of margin, or because they came to less than a lot. */
  unaffordableEntries: number;
  /** Those of them that came to less than a lot. */
  undersizedEntries: number;
}

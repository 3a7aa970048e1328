import { subtract } from '@marketglass/core/decimal';
import type { Fee, Fill, Security } from '@marketglass/venue-quantconnect/lean';

export interface TradeEnd {
  time: number;
  /**
   * `fill`: the time is the fill's. `order`: it is the creation of an order that fills at once.
   * `unknown`: it is the creation of an order that may have waited.
   */
  timing: 'fill' | 'order' | 'unknown';
  price: number | null;
  /** Null where the source has no order for this end. */
  fill: Fill | null;
  orderId: number | null;
}

/** A profit before fees and its fees, in one currency. */
export interface Amounts {
  currency: string | null;
  gross: number | null;
  fees: number | null;
}

/** A closed trade as the tools give it: what the fills show, joined with what LEAN reported. */
export interface Trade {
  security: Security;
  /** A spread is long if it was opened for a debit. */
  isLong: boolean;
  /** Always positive. */
  quantity: number;
  entry: TradeEnd;
  exit: TradeEnd;
  /** The currency of the prices and of `pnl`. */
  currency: string | null;
  /** The profit before fees. Null where the multiplier or a cash settlement is unknown. */
  pnl: number | null;
  fee: Fee | null;
  isWin: boolean | null;
  /** What tables add and rank. It is in the account's currency where LEAN reported the trade, and else in `currency`. */
  amounts: Amounts;
  /** The worst and the best open profit, in the account's currency. */
  mae: number | null;
  mfe: number | null;
  /** Only on a spread. */
  spread?: { tickers: string[]; isPartial: boolean };
}

/** A fee as an amount of `currency`, or null if it is unknown or was charged in another. */
export const feeIn = (currency: string | null, fee: Fee | null) =>
  fee && (fee.amount === 0 || fee.currency === currency) ? fee.amount : null;

export const netOf = ({ gross, fees }: Omit<Amounts, 'currency'>) =>
  gross === null || fees === null ? null : subtract(gross, fees);

export const hasUndatedExit = (trades: Trade[]) => trades.some(({ exit }) => exit.timing === 'unknown');

/** LEAN adds its warnings to the algorithm's own tag, each with a time that would make every tag differ. */
export const tagOf = ({ fill }: TradeEnd) => fill?.order.tag?.replace(/(^| - )Warning: .*/s, '').trim() || null;

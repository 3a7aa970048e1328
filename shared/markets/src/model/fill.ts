import type { Extra, OrderFilter, Side, Unknown } from './order.ts';

/** One of the account's own trades. */
export interface Fill {
  id: string;
  orderId: string | null;
  time: number;
  symbol: string;
  market: string | null;
  /** The direction of the trade itself, whichever position it belongs to. */
  side: Side | Unknown;
  price: number;
  /** Unsigned. On crypto venues in the base coin, not contracts. */
  quantity: number | null;
  /** Positive when paid, negative for a rebate. */
  fee: number | null;
  feeCurrency: string | null;
  realizedPnl: number | null;
  extra?: Extra;
}

export interface HistoryFilter extends OrderFilter {
  /** Epoch milliseconds; `end` is exclusive. */
  start?: number;
  end?: number;
}

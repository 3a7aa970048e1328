// LEAN's default way of counting: fill to fill, oldest lot first.
import { multiply, subtract, toCents } from '@marketglass/core/decimal';
import {
  addFees,
  closingPriceOf,
  type Fee,
  type Fill,
  type LeanOrder,
  NO_FEE,
  type Security,
} from '@marketglass/venue-quantconnect/lean';

/** A closed trade as the fills alone show it. */
export interface RebuiltTrade {
  entry: Fill;
  exit: Fill;
  /** Always positive. */
  quantity: number;
  /** The profit before fees, in the exit's currency. Null where the multiplier or a cash settlement is unknown. */
  pnl: number | null;
  /** Null where a cash settlement is unknown. */
  isWin: boolean | null;
  fee: Fee | null;
}

/** What is left of a fill that opened or added to a position. */
export interface Lot {
  fill: Fill;
  /** Always positive. */
  quantity: number;
  /** The fill's fee, until the first trade that closes part of the lot takes it. */
  fee: Fee | null;
}

export interface MatchingRules {
  multiplierOf(security: Security): number | null;
  /** LEAN rounds a trade's profit to cents, but only once it is in this currency. Null if it is unknown. */
  accountCurrency: string | null;
}

function closeTrade(lot: Lot, exit: Fill, quantity: number, exitFee: Fee | null, rules: MatchingRules): RebuiltTrade {
  const entry = lot.fill;
  const multiplier = rules.multiplierOf(exit.security);
  const fee = addFees([lot.fee, exitFee]);
  const exitPrice = closingPriceOf(exit);
  if (exitPrice === null) return { entry, exit, quantity, pnl: null, isWin: null, fee };
  const gain = multiply(subtract(exitPrice, entry.price), Math.sign(entry.quantity) * quantity, multiplier ?? 1);
  const isRounded = (exit.currency ?? rules.accountCurrency) === rules.accountCurrency;
  const pnl = multiplier === null ? null : isRounded ? toCents(gain) : gain;
  return { entry, exit, quantity, pnl, isWin: (pnl ?? gain) > 0, fee };
}

type Outcomes = readonly { isWin: boolean | null }[];

/** The trades that end in a cash settlement which the source does not record. */
export const countUnsettled = (trades: Outcomes) => trades.filter(({ isWin }) => isWin === null).length;

/** Null when the outcome of any trade is unknown. */
export function countWins(trades: Outcomes): number | null {
  return countUnsettled(trades) > 0 ? null : trades.filter(({ isWin }) => isWin).length;
}

/** A queue that never shifts its array, which would be quadratic for a long run of buys. */
interface Position {
  lots: Lot[];
  oldest: number;
}

/** `fills` are in time order. Fees are not prorated, and only an order's first fill brings its fee in. */
export function matchFills(
  fills: readonly Fill[],
  rules: MatchingRules,
): { trades: RebuiltTrade[]; openLots: Lot[][] } {
  const trades: RebuiltTrade[] = [];
  const positions = new Map<string, Position>();
  const charged = new Set<LeanOrder>();
  for (const fill of fills) {
    const position = positions.get(fill.security.id) ?? { lots: [], oldest: 0 };
    positions.set(fill.security.id, position);
    let fee = charged.has(fill.order) && fill.fee ? NO_FEE : fill.fee;
    charged.add(fill.order);
    let left = Math.abs(fill.quantity);
    let lot = position.lots[position.oldest];
    while (left > 0 && lot && lot.fill.quantity > 0 !== fill.quantity > 0) {
      const quantity = Math.min(left, lot.quantity);
      trades.push(closeTrade(lot, fill, quantity, fee, rules));
      fee &&= NO_FEE;
      lot.fee &&= NO_FEE;
      left = subtract(left, quantity);
      lot.quantity = subtract(lot.quantity, quantity);
      if (lot.quantity === 0) lot = position.lots[++position.oldest];
    }
    if (left > 0) position.lots.push({ fill, quantity: left, fee });
  }
  const openLots = [...positions.values()].map(({ lots, oldest }) => lots.slice(oldest));
  return { trades, openLots: openLots.filter((lots) => lots.length > 0) };
}

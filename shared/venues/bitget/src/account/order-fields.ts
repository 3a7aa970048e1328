import { sum } from '@marketglass/core/decimal';
import { identifier, lowerText, optionalText, upperText, wordFor } from '@marketglass/gate/reply-fields';
import { blankOrder, type Order, type Side, type Unknown } from '@marketglass/markets/model/order';
import { z } from 'zod';

const STATUSES = {
  new: 'open',
  init: 'open',
  live: 'open',
  pending: 'open',
  submitting: 'open',
  not_trigger: 'open',
  executing: 'open',
  partial_fill: 'partially_filled',
  partially_fill: 'partially_filled',
  partially_filled: 'partially_filled',
  full_fill: 'filled',
  filled: 'filled',
  cancel: 'canceled',
  canceled: 'canceled',
  cancelled: 'canceled',
  fail_trigger: 'rejected',
  fail_execute: 'rejected',
};

export const statusField = lowerText.transform((status) => wordFor(STATUSES, status));
export const executionField = lowerText.transform((type) => wordFor({ limit: 'limit', market: 'market' }, type));

export const orderIdentity = z.object({
  orderId: identifier,
  clientOid: z.union([identifier, optionalText]),
  symbol: upperText,
});

/** Builds an order. The fields that a route does not report are left empty. */
export function orderOf(
  { orderId, clientOid, symbol }: z.output<typeof orderIdentity>,
  known: Pick<Order, 'market' | 'side' | 'type' | 'status' | 'createdAt'> & Partial<Order>,
): Order {
  return { ...blankOrder, id: orderId, clientId: clientOid, symbol, ...known };
}

/** Joins a trigger's kind to the order that it places, as in `stop_limit`. */
export function triggeredType(kind: 'stop' | 'take_profit', execution: string): string {
  return execution.startsWith('unknown_') ? execution : `${kind}_${execution}`;
}

export const limitPrice = (execution: string | null, price: number | null) => (execution === 'market' ? null : price);

type PositionSide = 'long' | 'short';

export function positionSideOf(code: string | null | undefined): PositionSide | null {
  return code === 'long' || code === 'short' ? code : null;
}

export function tradeDirection(position: PositionSide, closes: boolean): Side {
  return (position === 'long') === closes ? 'sell' : 'buy';
}

/** The position that a closing trade acts on. */
export function positionClosedBy(side: Order['side']): PositionSide | null {
  if (side === 'buy') return 'short';
  return side === 'sell' ? 'long' : null;
}

interface ClassicDirection {
  side: Side | Unknown;
  tradeSide: string | null;
  posSide?: string | null;
  posMode: string | null;
}

/** In hedge mode a classic account's `side` names the position: closing a long is reported as a buy. */
export function classicDirection({ side, tradeSide, posSide, posMode }: ClassicDirection, mustClose = false) {
  const closes = mustClose || (tradeSide?.includes('close') ?? false);
  const isOneWay = posMode === 'one_way_mode' || posSide === 'net' || tradeSide?.includes('single');
  const named = positionSideOf(posSide) ?? positionSideOf(tradeSide?.split('_').at(-1));
  if (isOneWay) return { side, position: closes ? positionClosedBy(side) : null, closes };
  const position = named ?? (side === 'buy' ? 'long' : side === 'sell' ? 'short' : null);
  return { side: position ? tradeDirection(position, closes) : side, position, closes };
}

/** A fee in one coin. `paid` is positive for a fee and negative for a rebate. */
export interface Charge {
  coin: string | null;
  paid: number | null;
}

/** Fees in different coins cannot be added up, so those after the first coin's are spelt out beside it. */
export function feeOf(charges: Charge[]) {
  const known = charges.flatMap(({ coin, paid }) => (paid === null ? [] : [{ coin, paid }]));
  const [first, ...others] = [...new Set(known.map(({ coin }) => coin))].map((coin) => ({
    coin,
    paid: sum(known.filter((charge) => charge.coin === coin).map(({ paid }) => paid)) + 0,
  }));
  const otherFees = others.map(({ coin, paid }) => `${paid} ${coin}`).join(', ') || null;
  return { fee: first?.paid ?? null, currency: first?.coin ?? null, otherFees };
}

// The paper account as the rows of a run's result.
import { divide, multiply, subtract, sum, toCents } from '@marketglass/core/decimal';
import { blankOrder, type Order } from '@marketglass/markets/model/order';
import type { Account } from '../broker/account.ts';
import { isPending, type PaperOrder, signOf } from '../broker/model.ts';
import type { RefusedOrder } from '../broker/paper-broker.ts';
import { plus, type RoundTrip } from '../broker/position.ts';

const ORDER_TYPES = { market: 'market', limit: 'limit', sl: 'stop_limit', 'sl-m': 'stop_market' } as const;

function refusedOrderOf({ id, createdAt, keywords, reason }: RefusedOrder): Order {
  const { tradingsymbol = '', transaction_type, quantity } = keywords;
  const side = (['buy', 'sell'] as const).find((word) => word === String(transaction_type).toLowerCase());
  return {
    ...blankOrder,
    id,
    createdAt,
    symbol: String(tradingsymbol),
    market: null,
    side: side ?? 'unknown_side',
    type: null,
    status: 'rejected',
    quantity: typeof quantity === 'number' ? Math.abs(quantity) : null,
    filled: 0,
    extra: { message: reason },
  };
}

export function orderOf(order: PaperOrder | RefusedOrder): Order {
  if (!('state' in order)) return refusedOrderOf(order);
  const { id, createdAt, instrument, state, fill } = order;
  const { symbol, side, type, quantity, limit, trigger, product, validity, tag } = state.terms;
  return {
    ...blankOrder,
    id,
    createdAt,
    clientId: tag,
    symbol,
    market: null,
    side,
    type: ORDER_TYPES[type],
    status: isPending(order) ? 'open' : state.status,
    price: limit,
    triggerPrice: trigger,
    quantity,
    filled: fill ? quantity : 0,
    ...(fill && { averagePrice: fill.price, filledAt: fill.time, fee: fill.fee }),
    extra: { price_key: instrument.key, product, validity, message: state.message },
  };
}

export function positionRows(account: Account) {
  return account.positions.map((position) => {
    const { symbol, instrument, product, quantity, basis, realized } = position;
    const last = account.lastPriceOf(position);
    return {
      symbol,
      price_key: instrument.key,
      product,
      side: quantity === 0 ? 'flat' : quantity > 0 ? 'long' : 'short',
      quantity: Math.abs(quantity),
      entry_price: divide(basis, quantity),
      mark_price: last,
      realized_pnl: realized,
      unrealized_pnl: position.unrealizedAt(last),
    };
  });
}

/** A fill that reverses a position shares its charges by quantity. The part that opens takes what rounding leaves. */
function chargesOfPart({ fill, quantity }: RoundTrip['parts'][number], isEntry: boolean): number {
  const whole = fill.terms.quantity;
  if (quantity === whole) return fill.fee;
  const closingShare = toCents((fill.fee * (isEntry ? whole - quantity : quantity)) / whole);
  return isEntry ? subtract(fill.fee, closingShare) : closingShare;
}

/** A round trip that is still open is valued at the last price, and has no exit. */
export function tradeOf({ position, side, parts, isOpen }: RoundTrip, account: Account) {
  let entry = { quantity: 0, value: 0 };
  let exit = entry;
  for (const { fill, quantity } of parts) {
    if (fill.terms.side === side) entry = plus(entry, quantity, fill.price);
    else exit = plus(exit, quantity, fill.price);
  }
  const worth = plus(exit, entry.quantity - exit.quantity, account.lastPriceOf(position)).value;
  const grossPnl = multiply(signOf(side), subtract(worth, entry.value)) + 0;
  const charges = sum(parts.map((part) => chargesOfPart(part, part.fill.terms.side === side)));
  const lastFill = isOpen ? undefined : parts.at(-1)?.fill;
  const closedBy = lastFill && (lastFill.isSquareOff ? 'square_off' : ORDER_TYPES[lastFill.terms.type]);
  return {
    symbol: position.symbol,
    product: position.product,
    side: side === 'buy' ? ('long' as const) : ('short' as const),
    quantity: entry.quantity,
    entryTime: parts[0]?.fill.time ?? 0,
    entryPrice: divide(entry.value, entry.quantity),
    exitTime: lastFill?.time ?? null,
    exitPrice: isOpen ? null : divide(exit.value, exit.quantity),
    grossPnl,
    charges,
    pnl: subtract(grossPnl, charges),
    exitReason: closedBy ?? 'open',
  };
}

export type PaperTrade = ReturnType<typeof tradeOf>;

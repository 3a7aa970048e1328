import type { LeanOrder } from '@marketglass/venue-quantconnect/lean/order';

/** What makes two runs' orders the same. A part that one source lacks, as the CSV lacks limits, tells nothing. */
const PARTS = {
  created_at: (order) => order.createdAt,
  symbol: (order) => order.security.ticker,
  quantity: (order) => order.quantity,
  type: (order) => order.type,
  status: (order) => order.status,
  average_price: (order) => order.price,
  price: (order) => order.limitPrice,
  trigger_price: (order) => order.triggerPrice,
} satisfies Record<string, (order: LeanOrder) => string | number | null>;

export interface Divergence {
  /** Counted from 0. */
  index: number;
  /** Undefined for the run that has ended. */
  pair: [LeanOrder | undefined, LeanOrder | undefined];
  parts: string[];
}

function differingParts(a: LeanOrder, b: LeanOrder): string[] {
  return Object.entries(PARTS)
    .filter(([, partOf]) => partOf(a) !== partOf(b) && partOf(a) !== null && partOf(b) !== null)
    .map(([name]) => name);
}

/** The CSV does not keep the sequence of orders made at one instant. */
export function inCsvOrder(orders: LeanOrder[]): LeanOrder[] {
  const byTicker = (a: string, b: string) => Number(a > b) - Number(a < b);
  return orders.toSorted(
    (a, b) => a.createdAt - b.createdAt || byTicker(a.security.ticker, b.security.ticker) || a.quantity - b.quantity,
  );
}

export function firstDivergence(first: LeanOrder[], second: LeanOrder[]): Divergence | undefined {
  for (let index = 0; index < Math.max(first.length, second.length); index++) {
    const [a, b] = [first[index], second[index]];
    const parts = a && b ? differingParts(a, b) : ['one has no more orders'];
    if (parts.length > 0) return { index, pair: [a, b], parts };
  }
  return undefined;
}

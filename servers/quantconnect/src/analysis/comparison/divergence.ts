import type { LeanOrder } from '@marketglass/venue-quantconnect/lean';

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

interface Divergence {
  /** The index of the first order that differs. */
  index: number;
  /** Each run's order at that index, or undefined for a run that has no more. */
  pair: [LeanOrder | undefined, LeanOrder | undefined];
  parts: string[];
}

const NAMED_PARTS = Object.entries(PARTS);

function differingParts(a: LeanOrder, b: LeanOrder): string[] {
  const differing = NAMED_PARTS.filter(
    ([, partOf]) => partOf(a) !== partOf(b) && partOf(a) !== null && partOf(b) !== null,
  );
  return differing.map(([name]) => name);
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
    const a = first[index];
    const b = second[index];
    const parts = a && b ? differingParts(a, b) : ['one has no more orders'];
    if (parts.length > 0) return { index, pair: [a, b], parts };
  }
  return undefined;
}

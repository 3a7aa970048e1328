import { DAY } from '@marketglass/core/time';
import { numberIn } from '@marketglass/markets/simulation/series';
import type { SimulatedOrder } from './holdings.ts';
import { badLimit, bitgetRefusal, bitgetReply } from './markets.ts';

type Listed = Pick<SimulatedOrder, 'orderId' | 'category' | 'symbol' | 'time'>;

interface OrderRoute<Row> {
  orders: Row[];
  isListed?(order: Row, query: URLSearchParams): boolean;
  toRow(order: Row): object;
  wrap?(rows: object[], lastId: string | null, hasMore: boolean): unknown;
  longestDays?: number;
}

/** Filters and pages rows as every order and ledger route does. Without a `limit`, a page is short. */
export function orderRoute<Row extends Listed>({ orders, isListed, toRow, wrap, longestDays = 90 }: OrderRoute<Row>) {
  return (query: URLSearchParams): Response => {
    const limit = numberIn(query, 'limit', 20);
    if (limit > 100) return badLimit(100);
    const start = numberIn(query, 'startTime', 0);
    const end = numberIn(query, 'endTime', Infinity);
    if (start > 0 && end - start > longestDays * DAY) {
      return bitgetRefusal('00001', `startTime and endTime interval cannot be greater than ${longestDays} days`);
    }
    const category = query.get('productType') ?? query.get('category') ?? 'SPOT';
    const below = query.get('idLessThan') ?? query.get('cursor');
    const found = orders.filter(
      (order) =>
        order.category === category &&
        order.symbol === (query.get('symbol') ?? order.symbol) &&
        order.time > start &&
        order.time <= end &&
        (below === null || order.orderId < below) &&
        (isListed?.(order, query) ?? true),
    );
    const rows = found.slice(0, limit).map(toRow);
    return bitgetReply(wrap?.(rows, found[rows.length - 1]?.orderId ?? null, found.length > limit) ?? rows);
  };
}

export const listed = (list: object[], cursor: string | null) => ({ list: list.length > 0 ? list : null, cursor });

export const isFilled = ({ status }: SimulatedOrder) => status === 'filled';

export const identityOf = ({ orderId, symbol }: SimulatedOrder) => ({
  orderId,
  clientOid: `c${orderId.slice(2, 13)}`,
  symbol,
});

// What LEAN did to a run unasked. It says so only in an order's tag or in the message of an event.
import { groupBy } from '@marketglass/core/collections';
import { isoTime } from '@marketglass/core/time';
import type { Row } from '@marketglass/toolkit/table';
import { mergeWarnings, notice } from '@marketglass/venue-quantconnect';
import type { Backtest, LeanOrder } from '@marketglass/venue-quantconnect/lean';

const STALE = 'Warning: fill at stale price';

const isMarginCall = ({ tag }: LeanOrder) => /^Margin Call($| - )/.test(tag ?? '');
const isDelisting = ({ tag }: LeanOrder) => tag?.startsWith('Liquidate from delisting') ?? false;
/** Old results have the warning in the tag, and recent ones in the fill's event. */
const isStale = ({ tag, events }: LeanOrder) =>
  !!tag?.includes(STALE) || !!events?.some(({ message }) => message?.includes(STALE));

function rowsOf(kind: string, orders: LeanOrder[]): Row[] {
  return [...groupBy(orders, ({ security }) => security.id).values()]
    .sort((a, b) => b.length - a.length)
    .map((own) => {
      const [first] = own;
      const last = own.at(-1) ?? first;
      return {
        kind,
        symbol: last.security.ticker,
        orders: own.length,
        first_time: isoTime(first.filledAt ?? first.createdAt),
        last_time: isoTime(last.filledAt ?? last.createdAt),
        first_order_id: first.id === null ? null : String(first.id),
      };
    });
}

/** The incidents among some of a run's orders. A count is null where the source would not show them. */
export function incidentsOf(orders: LeanOrder[], backtest: Backtest) {
  const marginCalls = orders.filter(isMarginCall);
  const stale = orders.filter(isStale);
  const showsTags = backtest.kind !== 'events' && backtest.kind !== 'trades' && backtest.kind !== 'summary';
  const showsWarnings = backtest.orders.some((order) => order.events !== null || isStale(order));
  return {
    marginCalls: showsTags ? marginCalls.length : null,
    staleFills: showsWarnings || (showsTags && backtest.orders.length === 0) ? stale.length : null,
    rows: [
      ...rowsOf('margin_call', marginCalls),
      ...rowsOf('delisting', orders.filter(isDelisting)),
      ...rowsOf('stale_fill', stale),
    ],
    completeness: mergeWarnings(
      marginCalls.length > 0 && notice(`${marginCalls.length} orders were margin calls, made by LEAN. See incidents.`),
      stale.length > 0 &&
        notice(`${stale.length} orders filled at a stale price, which a market might not have given. See incidents.`),
    ),
  };
}

import { invalidInput } from '@marketglass/core/errors';
import { DAY, HOUR, isoTime, MINUTE } from '@marketglass/core/time';
import type { Params } from '@marketglass/gate/client';
import { rowsOf } from '@marketglass/gate/rows';
import type { History } from '@marketglass/markets/capabilities';
import { withGap } from '@marketglass/markets/listing';
import type { Fill, HistoryFilter } from '@marketglass/markets/model/fill';
import type { Order } from '@marketglass/markets/model/order';
import { isWithin, type TimeRange, windowsBackFromEnd } from '@marketglass/markets/paging/by-time';
import { z } from 'zod';
import { accountEndpoint } from '../endpoint.ts';
import { nullableRowsOf } from '../fields.ts';
import { futuresOrder, pastSpotOrder } from './classic-orders.ts';
import { futuresFill, spotFill, unifiedFill } from './fill-rows.ts';
import { orderKey } from './open-orders.ts';
import { futuresPage, type Page, type PagedRoute, pageCursor, pagedPart, unifiedPage } from './pages.ts';
import { readAccount, type Scope } from './scopes.ts';
import type { Session } from './session.ts';
import { unifiedOrder } from './unified-orders.ts';

const RETENTION = 90 * DAY;
const DEFAULT_SPAN = 7 * DAY;
/** A unified account takes at most 30 days a request. */
const WINDOW = 29 * DAY;
const UNIFIED_CANCELED_RETENTION = 2 * HOUR;

const spotOrders = accountEndpoint('v2/spot/trade/history-orders', 20, rowsOf(pastSpotOrder));
const futuresOrders = accountEndpoint('v2/mix/order/orders-history', 10, futuresPage(futuresOrder));
const unifiedOrders = accountEndpoint('v3/trade/history-orders', 20, unifiedPage(unifiedOrder));
const spotFills = accountEndpoint('v2/spot/trade/fills', 10, rowsOf(spotFill));
const futuresFills = accountEndpoint(
  'v2/mix/order/fills',
  10,
  z
    .object({ fillList: nullableRowsOf(futuresFill), endId: pageCursor })
    .transform((data): Page<Fill> => ({ ...data.fillList, next: data.endId })),
);
const unifiedFills = accountEndpoint('v3/trade/fills', 20, unifiedPage(unifiedFill));

export const ORDER_HISTORY_ENDPOINTS = [spotOrders, futuresOrders, unifiedOrders];
export const FILL_ENDPOINTS = [spotFills, futuresFills, unifiedFills];

/**
 * Fills in a span and cuts it to the 90 days that Bitget keeps. "Now" is rounded up to a minute, so that calls made
 * together ask for the same span and share their requests.
 */
export function spanOf(filter: HistoryFilter, now: number) {
  const horizon = Math.ceil(now / MINUTE + 1) * MINUTE;
  const oldest = horizon - RETENTION;
  const end = Math.min(filter.end ?? horizon, horizon);
  const asked = filter.start ?? end - DEFAULT_SPAN;
  if (asked >= end) throw invalidInput(`start (${isoTime(asked)}) must be in the past and before end.`);
  const limit = `Bitget's API keeps 90 days of history, back to ${isoTime(oldest)}. Its website can export older records.`;
  if (end <= oldest) throw invalidInput(limit);
  return { start: Math.max(asked, oldest), end, warnings: asked < oldest ? [limit] : [] };
}

/** Each window starts a millisecond early, since Bitget does not say whether a range includes its ends. */
export function windowsOf(range: TimeRange): Params[] {
  return windowsBackFromEnd(range, WINDOW).map(({ start, end }) => ({ startTime: start - 1, endTime: end }));
}

interface HistoryReader<Item> extends Pick<PagedRoute<Item>, 'timeOf'> {
  routes(scope: Scope): (Pick<PagedRoute<Item>, 'name' | 'endpoint'> & { query: Params })[];
  keyOf(item: Item): string;
}

async function readHistory<Item extends { id: string; symbol: string }>(
  session: Session,
  filter: HistoryFilter,
  { routes, timeOf, keyOf }: HistoryReader<Item>,
): Promise<History<Item>> {
  // Any reply tells Bitget's time, from which the span is counted.
  await session.mode();
  const { start, end, warnings } = spanOf(filter, session.now());
  const parts = (scope: Scope) =>
    routes(scope).map(({ query, ...route }) => {
      const queries = windowsOf({ start, end }).map((window) => ({ ...query, ...window }));
      return pagedPart(session, scope, { ...route, queries, timeOf });
    });
  const listing = await readAccount(session, filter, { parts, keyOf });
  return {
    start,
    end,
    items: listing.items.filter((item) => isWithin(timeOf(item) ?? start, { start, end })),
    asOf: listing.asOf,
    complete: listing.complete && warnings.length === 0,
    warnings: [...warnings, ...listing.warnings],
  };
}

export async function readOrderHistory(session: Session, filter: HistoryFilter): Promise<History<Order>> {
  let isUnified = false;
  const history = await readHistory<Order>(session, filter, {
    routes({ mode, category, symbol }) {
      isUnified = mode === 'unified';
      if (mode === 'unified') return [{ name: 'orders', endpoint: unifiedOrders, query: { symbol } }];
      if (category !== 'SPOT') return [{ name: 'orders', endpoint: futuresOrders, query: { symbol } }];
      return [
        { name: 'orders', endpoint: spotOrders, query: { symbol } },
        { name: 'TP/SL orders', endpoint: spotOrders, query: { symbol, tpslType: 'tpsl' } },
      ];
    },
    timeOf: (order) => order.createdAt,
    keyOf: orderKey,
  });
  if (!isUnified || history.start >= session.now() - UNIFIED_CANCELED_RETENTION) return history;
  const warning =
    "Orders canceled over 2 hours ago may be missing: Bitget drops them from a unified account's history. Filled orders are not affected.";
  return { ...history, ...withGap(history, warning) };
}

export function readFills(session: Session, filter: HistoryFilter): Promise<History<Fill>> {
  return readHistory<Fill>(session, filter, {
    routes: ({ mode, category, symbol }) => [
      mode === 'unified'
        ? { name: 'fills', endpoint: unifiedFills, query: {} }
        : { name: 'fills', endpoint: category === 'SPOT' ? spotFills : futuresFills, query: { symbol } },
    ],
    timeOf: (fill) => fill.time,
    keyOf: ({ id, orderId, market }) => `${id} ${orderId} ${market}`,
  });
}

import { isoTime } from '@marketglass/core/time';
import type { Balances, Fills, History, OpenOrders, OrderHistory, Positions } from '@marketglass/markets/capabilities';
import type { Listing } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import type { Fill, HistoryFilter } from '@marketglass/markets/model/fill';
import type { Order, OrderFilter } from '@marketglass/markets/model/order';
import type { Venue } from '@marketglass/markets/venue';
import { nameField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { z } from 'zod';
import { balancesOutput, presentBalances } from '../balances.ts';
import { fillsOutput, presentFills } from '../fills.ts';
import { orderFilterInput, spanInput } from '../market-fields.ts';
import { ordersOutput, presentOrderHistory, presentOrders } from '../orders.ts';
import { positionsOutput, presentPositions } from '../positions.ts';
import {
  capabilityTool,
  type ExtraKeys,
  type PageArguments,
  pageOf,
  type ToolOptions,
  withExtraKeys,
} from './capability-tool.ts';

interface ListOptions<Filter, Result, Shape extends z.ZodRawShape> extends ToolOptions<Filter & PageArguments> {
  extra?: ExtraKeys<Result, Shape>;
}

const historyInput = { ...orderFilterInput, ...spanInput, ...pageInput };

/** The span that was read. A history tool shows it unless its options give other extra keys. */
export const spanKeys = {
  output: { start: z.string(), end: z.string() },
  present: ({ start, end }: History<unknown>) => ({ start: isoTime(start), end: isoTime(end) }),
};

export function openOrdersTool(venue: Venue<OpenOrders>, options: ToolOptions<OrderFilter & PageArguments> = {}) {
  return capabilityTool(venue, options, {
    name: `${venue.id}_get_open_orders`,
    title: 'Open orders',
    description: `Your open orders on ${venue.name}, oldest first.`,
    routes: venue.routes.openOrders,
    input: { ...orderFilterInput, ...pageInput },
    output: ordersOutput,
    example: {},
    run: async ({ limit, cursor, ...filter }, account) =>
      presentOrders(await account.openOrders(filter), pageOf({ limit, cursor })),
  });
}

export function orderHistoryTool<Shape extends z.ZodRawShape>(
  venue: Venue<OrderHistory>,
  options: ListOptions<HistoryFilter, History<Order>, Shape> = {},
) {
  const extra: ExtraKeys<History<Order>, z.ZodRawShape> = options.extra ?? spanKeys;
  return capabilityTool(venue, options, {
    name: `${venue.id}_get_order_history`,
    title: 'Order history',
    description: `Your past orders on ${venue.name}, newest first. end is exclusive.`,
    routes: venue.routes.orderHistory,
    input: historyInput,
    output: ordersOutput.extend(extra.output),
    example: {},
    async run({ limit, cursor, ...filter }, account) {
      const history = await account.orderHistory(filter);
      return withExtraKeys(presentOrderHistory(history, pageOf({ limit, cursor })), history, extra);
    },
  });
}

export function fillsTool<Result extends History<Fill>, Shape extends z.ZodRawShape>(
  venue: Venue<Fills<Result>>,
  options: ListOptions<HistoryFilter, NoInfer<Result>, Shape> = {},
) {
  const extra: ExtraKeys<Result, z.ZodRawShape> = options.extra ?? spanKeys;
  return capabilityTool(venue, options, {
    name: `${venue.id}_get_fills`,
    title: 'Own fills',
    description: `Your own trades on ${venue.name} with their fees, newest first. end is exclusive.`,
    routes: venue.routes.fills,
    input: historyInput,
    output: fillsOutput.extend(extra.output),
    example: {},
    async run({ limit, cursor, ...filter }, account) {
      const history = await account.fills(filter);
      return withExtraKeys(presentFills(history, pageOf({ limit, cursor })), history, extra);
    },
  });
}

export function positionsTool(venue: Venue<Positions>, options: ToolOptions<OrderFilter & PageArguments> = {}) {
  return capabilityTool(venue, options, {
    name: `${venue.id}_get_positions`,
    title: 'Positions',
    description: `Your open positions on ${venue.name}.`,
    routes: venue.routes.positions,
    input: { symbol: nameField.optional(), ...pageInput },
    output: positionsOutput,
    example: {},
    run: async ({ limit, cursor, ...filter }, account) =>
      presentPositions(await account.positions(filter), pageOf({ limit, cursor })),
  });
}

export function balancesTool<Result extends Listing<Balance>, Shape extends z.ZodRawShape>(
  venue: Venue<Balances<Result>>,
  options: ListOptions<{ wallet?: string }, NoInfer<Result>, Shape> = {},
) {
  return capabilityTool(venue, options, {
    name: `${venue.id}_get_balances`,
    title: 'Balances',
    description: `Your balances on ${venue.name}, by wallet.`,
    routes: venue.routes.balances,
    input: pageInput,
    output: balancesOutput.extend(options.extra?.output ?? {}),
    example: {},
    async run({ limit, cursor, ...filter }, account) {
      const listing = await account.balances(filter);
      return withExtraKeys(presentBalances(listing, pageOf({ limit, cursor })), listing, options.extra);
    },
  });
}

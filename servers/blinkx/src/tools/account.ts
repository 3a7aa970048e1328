import type { Route } from '@marketglass/core/route';
import { nameField } from '@marketglass/toolkit/fields';
import { pageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { defineTool, type ToolContext } from '@marketglass/toolkit/tool';
import { balancesOutput, presentBalances } from '@marketglass/tools/balances';
import { fillsOutput, presentFills } from '@marketglass/tools/fills';
import { presentListing } from '@marketglass/tools/listing';
import { ordersOutput, presentOrders } from '@marketglass/tools/orders';
import { positionsOutput, presentPositions } from '@marketglass/tools/positions';
import { z } from 'zod';
import { readHoldings, readMargins, readOrders, readPositions, readTrades } from '../adapter/account.ts';
import type { BlinkX } from '../adapter/blinkx.ts';
import { endpoints } from '../adapter/endpoints.ts';

type Context = ToolContext<BlinkX>;

const input = z.object({ symbol: nameField.optional(), ...pageInput });
const reading = (route: Route) => ({ risk: 'read' as const, routes: [route], example: {} });

export const getOrders = defineTool({
  name: 'blinkx_get_orders',
  title: 'Orders',
  description: "Today's real orders, open or not, oldest first. GTT triggers are not listed.",
  ...reading(endpoints.orders),
  input,
  output: ordersOutput,
  run: async (args, { venue }: Context) => presentOrders(await readOrders(venue, args.symbol), args),
});

export const getTrades = defineTool({
  name: 'blinkx_get_trades',
  title: 'Trades',
  description: "Today's real fills, newest first.",
  ...reading(endpoints.trades),
  input,
  output: fillsOutput,
  run: async (args, { venue }: Context) => presentFills(await readTrades(venue, args.symbol), args),
});

export const getPositions = defineTool({
  name: 'blinkx_get_positions',
  title: 'Positions',
  description: 'Real net positions. One closed today is flat.',
  ...reading(endpoints.positions),
  input,
  output: positionsOutput,
  run: async (args, { venue }: Context) => presentPositions(await readPositions(venue, args.symbol), args),
});

export const getHoldings = defineTool({
  name: 'blinkx_get_holdings',
  title: 'Holdings',
  description: 'Shares in the demat account.',
  ...reading(endpoints.holdings),
  input,
  output: z.object({ holdings: tableSchema, ...pageOutput }),
  run: async (args, { venue }: Context) =>
    presentListing('holdings', await readHoldings(venue, args.symbol), args, {
      toRow: (holding) => holding,
      positionOf: ({ symbol, exchange, product }) => [0, `${symbol} ${exchange} ${product}`],
    }),
});

export const getMargins = defineTool({
  name: 'blinkx_get_margins',
  title: 'Margins',
  description: 'Funds by segment. total is the net margin, and locked is what is in use.',
  ...reading(endpoints.margins),
  input: z.object({}),
  output: balancesOutput,
  run: async (_, { venue }: Context) => presentBalances(await readMargins(venue), { limit: 10 }),
});

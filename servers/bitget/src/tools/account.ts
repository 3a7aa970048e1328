import { isoTime } from '@marketglass/core/time';
import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput } from '@marketglass/toolkit/paging';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import { defineTool, type ToolContext } from '@marketglass/toolkit/tool';
import { balancesOutput, presentBalances } from '@marketglass/tools/balances';
import { fillsOutput, presentFills } from '@marketglass/tools/fills';
import { orderFilterInput } from '@marketglass/tools/market-fields';
import { openOrdersTool } from '@marketglass/tools/open-orders';
import { ordersOutput, presentOrderHistory } from '@marketglass/tools/orders';
import { positionsOutput, presentPositions } from '@marketglass/tools/positions';
import { z } from 'zod';
import type { Account } from '../adapter/account/account.ts';
import { BALANCE_ENDPOINTS } from '../adapter/account/balances.ts';
import { FILL_ENDPOINTS, ORDER_HISTORY_ENDPOINTS } from '../adapter/account/history.ts';
import { OPEN_ORDER_ENDPOINTS } from '../adapter/account/open-orders.ts';
import { POSITION_ENDPOINTS } from '../adapter/account/positions.ts';
import { SESSION_ROUTES } from '../adapter/account/session.ts';
import { span } from './support.ts';

type Context = ToolContext<Account>;

const historyInput = z.object({ ...orderFilterInput, ...span, ...barePageInput });

export const getOpenOrders = openOrdersTool({
  name: 'bitget_get_open_orders',
  description:
    'Your open spot and futures orders, with trigger, trailing and TP/SL orders. side is the direction of the trade ' +
    "itself. BTCUSDT means spot and perpetual. Bots' and classic margin orders are not listed.",
  routes: [...SESSION_ROUTES, ...OPEN_ORDER_ENDPOINTS],
});

export const getPositions = defineTool({
  name: 'bitget_get_positions',
  title: 'Positions',
  description: 'Your futures positions, coin-margined too, sized in the base coin.',
  risk: 'read',
  routes: [...SESSION_ROUTES, ...Object.values(POSITION_ENDPOINTS)],
  input: z.object({ symbol: nameField.optional(), ...barePageInput }),
  output: positionsOutput,
  example: {},
  run: async (args, { venue }: Context) => presentPositions(await venue.positions(args), args),
});

export const getBalances = defineTool({
  name: 'bitget_get_balances',
  title: 'Balances',
  description: "Your balances by wallet, and Bitget's USDT value of each wallet.",
  risk: 'read',
  routes: [...SESSION_ROUTES, ...BALANCE_ENDPOINTS],
  input: z.object(barePageInput),
  output: balancesOutput.extend({ wallets: tableSchema }),
  example: {},
  async run(args, { venue }: Context) {
    const listing = await venue.balances();
    const wallets = toTable(listing.values.map(({ wallet, usdtValue }) => ({ wallet, usdt_value: usdtValue })));
    return { ...presentBalances(listing, args), wallets };
  },
});

export const getFills = defineTool({
  name: 'bitget_get_fills',
  title: 'Own fills',
  description: 'Your own trades with fees, newest first; 7 days by default, back to 90.',
  risk: 'read',
  routes: [...SESSION_ROUTES, ...FILL_ENDPOINTS],
  input: historyInput,
  output: fillsOutput.extend({ start: z.string() }),
  example: {},
  async run(args, { venue }: Context) {
    const history = await venue.fills(args);
    return { start: isoTime(history.start), ...presentFills(history, args) };
  },
});

export const getOrderHistory = defineTool({
  name: 'bitget_get_order_history',
  title: 'Order history',
  description:
    'Your filled and canceled orders by creation time, without untriggered ones; 7 days by default, back to 90.',
  risk: 'read',
  routes: [...SESSION_ROUTES, ...ORDER_HISTORY_ENDPOINTS],
  input: historyInput,
  output: ordersOutput.extend({ start: z.string() }),
  example: {},
  async run(args, { venue }: Context) {
    const history = await venue.orderHistory(args);
    return { start: isoTime(history.start), ...presentOrderHistory(history, args) };
  },
});

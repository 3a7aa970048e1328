import { HOUR } from '@marketglass/core/time';
import type { SimulatedRoutes } from '@marketglass/markets/simulation/series';
import { OPEN_ORDERS, PAST_ORDERS, positions } from './holdings.ts';
import { bitgetReply } from './markets.ts';
import { isFilled, listed, orderRoute } from './order-pages.ts';
import { fillRow, type HoldMode, orderRow, positionRow, strategyOf, strategyRow } from './unified-rows.ts';

const MAX_DAYS = 30;
const CANCELED_REACH = 2 * HOUR;

function holding(coin: string, equity: string, available: string, locked: string, usdValue: string) {
  return { coin, equity, available, locked, usdValue, debt: '0' };
}

export function unifiedRoutes(holdMode: HoldMode): SimulatedRoutes {
  return {
    '/api/v3/account/settings': () => bitgetReply({ accountMode: 'unified', holdMode }),
    '/api/v3/account/info': () => bitgetReply({ permType: 'read-only', permissions: ['uta_mgt', 'uta_trade'] }),
    '/api/v3/trade/unfilled-orders': orderRoute({
      orders: OPEN_ORDERS.filter(({ plan }) => !plan),
      toRow: (order) => orderRow(order, holdMode),
      wrap: listed,
    }),
    '/api/v3/trade/unfilled-strategy-orders': orderRoute({
      orders: OPEN_ORDERS,
      isListed: (order, query) => strategyOf(order)?.type === (query.get('type') ?? 'tpsl'),
      toRow: (order) => strategyRow(order, holdMode),
    }),
    '/api/v3/trade/history-orders': orderRoute({
      orders: PAST_ORDERS,
      isListed: ({ status, time }) => status !== 'cancelled' || time > Date.now() - CANCELED_REACH,
      toRow: (order) => orderRow(order, holdMode),
      wrap: listed,
      longestDays: MAX_DAYS,
    }),
    '/api/v3/trade/fills': orderRoute({
      orders: PAST_ORDERS.filter(isFilled),
      toRow: (order) => fillRow(order, holdMode),
      wrap: listed,
      longestDays: MAX_DAYS,
    }),
    '/api/v3/position/current-position': (query) =>
      bitgetReply({
        list: positions()
          .filter(({ category }) => category === query.get('category'))
          .map((position) => positionRow(position, holdMode)),
      }),
    '/api/v3/account/assets': () =>
      bitgetReply({
        accountEquity: '71110.5',
        usdtEquity: '71110.5',
        unrealisedPnl: '0',
        assets: [
          holding('USDT', '41360.5', '37410.5', '3950', '41360.5'),
          holding('BTC', '0.35', '0.25', '0.1', '29750'),
        ],
      }),
    '/api/v3/account/funding-assets': () => bitgetReply([{ coin: 'USDT', available: '500', frozen: '0' }]),
  };
}

import { bitgetReply } from '@marketglass/candles/simulation/bitget-markets';
import type { SimulatedRoutes } from '@marketglass/candles/simulation/series';
import { OPEN_ORDERS, PAST_ORDERS, positionSideOf, positions, type SimulatedOrder } from './holdings.ts';
import { identityOf, isFilled, orderRoute } from './order-pages.ts';

const LONGEST_DAYS = 30;

function baseRow(order: SimulatedOrder) {
  const { category, side, size, time, fee } = order;
  const posSide = category === 'SPOT' ? '' : positionSideOf(order);
  const feeDetail = [fee ? { feeCoin: 'USDT', fee: String(fee) } : { feeCoin: null, fee: null }];
  return {
    ...identityOf(order),
    category,
    side,
    posSide,
    qty: size,
    feeDetail,
    createdTime: `${time}`,
    updatedTime: `${time}`,
  };
}

function orderRow(order: SimulatedOrder) {
  const { price, filled, status } = order;
  return {
    ...baseRow(order),
    orderType: 'limit',
    orderStatus: status,
    price,
    cumExecQty: filled,
    avgPrice: filled === '0' ? '0' : price,
  };
}

function strategyRow(order: SimulatedOrder) {
  const { plan, price } = order;
  const trigger = { triggerPrice: price, triggerOrderType: 'limit', triggerOrderPrice: price };
  const exit =
    plan === 'stop_loss' ? { stopLoss: price, slOrderType: 'market' } : { takeProfit: price, tpOrderType: 'market' };
  return { ...baseRow(order), status: 'pending', ...(plan === 'trigger' ? trigger : exit) };
}

const listed = (list: object[], cursor: string | null) => ({ list, cursor });
const holding = (coin: string, equity: string, available: string, locked: string) => ({
  coin,
  equity,
  available,
  locked,
  debt: '0',
});

export const unifiedRoutes: SimulatedRoutes = {
  '/api/v3/account/settings': () => bitgetReply({ accountMode: 'unified', holdMode: 'hedge_mode' }),
  '/api/v3/trade/unfilled-orders': orderRoute({
    orders: OPEN_ORDERS.filter(({ plan }) => !plan),
    toRow: orderRow,
    wrap: listed,
  }),
  '/api/v3/trade/unfilled-strategy-orders': orderRoute({
    orders: OPEN_ORDERS.filter(({ plan }) => plan && plan !== 'trailing'),
    isListed: ({ plan }, query) => (plan === 'trigger') === (query.get('type') === 'trigger'),
    toRow: strategyRow,
  }),
  '/api/v3/trade/history-orders': orderRoute({
    orders: PAST_ORDERS,
    toRow: orderRow,
    wrap: listed,
    longestDays: LONGEST_DAYS,
  }),
  '/api/v3/trade/fills': orderRoute({
    orders: PAST_ORDERS.filter(isFilled),
    toRow: (order) => ({
      ...baseRow(order),
      execId: order.orderId,
      execPrice: order.price,
      execQty: order.size,
      tradeScope: 'maker',
    }),
    wrap: listed,
    longestDays: LONGEST_DAYS,
  }),
  '/api/v3/position/current-position': (query) =>
    bitgetReply({
      list: positions()
        .filter(({ category }) => category === query.get('category'))
        .map(({ row, side, entry, pnl }) => ({ ...row, posSide: side, avgPrice: entry, unrealisedPnl: pnl })),
    }),
  '/api/v3/account/assets': () =>
    bitgetReply({
      usdtEquity: '71110.5',
      assets: [holding('USDT', '41360.5', '37410.5', '3950'), holding('BTC', '0.35', '0.25', '0.1')],
    }),
  '/api/v3/account/funding-assets': () => bitgetReply([{ coin: 'USDT', available: '500', frozen: '0' }]),
};

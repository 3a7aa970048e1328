import { bitgetReply } from '@marketglass/candles/simulation/bitget-markets';
import type { SimulatedRoutes } from '@marketglass/candles/simulation/series';
import { OPEN_ORDERS, PAST_ORDERS, type Plan, positionSideOf, positions, type SimulatedOrder } from './holdings.ts';
import { identityOf, isFilled, orderRoute } from './order-pages.ts';

const PLAN_LISTS = {
  trigger: 'normal_plan',
  trailing: 'track_plan',
  stop_loss: 'profit_loss',
  take_profit: 'profit_loss',
};
const PLAN_TYPES = {
  trigger: 'normal_plan',
  trailing: 'track_plan',
  stop_loss: 'pos_loss',
  take_profit: 'profit_plan',
};

const averageOf = ({ filled, price }: SimulatedOrder) => (filled === '0' ? '0' : price);
const feeOf = ({ fee }: SimulatedOrder) => ({ feeCoin: 'USDT', totalFee: String(-fee), deduction: 'no' });

function baseRow(order: SimulatedOrder) {
  const { side, size, status, filled, time, plan } = order;
  const orderType = plan && plan !== 'trigger' ? 'market' : 'limit';
  return {
    ...identityOf(order),
    side,
    size,
    status,
    orderType,
    baseVolume: filled,
    cTime: `${time}`,
    uTime: `${time}`,
  };
}

/** In hedge mode `side` names the position and not the trade. */
function futuresRow(order: SimulatedOrder) {
  const posSide = positionSideOf(order);
  const direction = { side: posSide === 'long' ? 'buy' : 'sell', posSide, tradeSide: order.closes ? 'close' : 'open' };
  const amounts = { price: order.price, priceAvg: averageOf(order), fee: String(-order.fee), marginCoin: 'USDT' };
  return { ...baseRow(order), ...direction, ...amounts, posMode: 'hedge_mode' };
}

function planRow(order: SimulatedOrder) {
  const plan: Plan = order.plan ?? 'trigger';
  const trigger = { triggerPrice: order.price, callbackRatio: plan === 'trailing' ? '1.5' : '' };
  return { ...futuresRow(order), ...trigger, planType: PLAN_TYPES[plan], planStatus: 'live' };
}

const entrusted = (rows: object[], endId: string | null) => ({ entrustedList: rows.length > 0 ? rows : null, endId });
const isAskedKind = ({ plan }: SimulatedOrder, query: URLSearchParams) =>
  plan === (query.get('tpslType') === 'tpsl' ? 'stop_loss' : undefined);

const cash = (coin: string, available: string, frozen = '0') => ({ coin, available, frozen, locked: '0' });
const margin = (marginCoin: string, accountEquity: string, available: string) => [
  { marginCoin, accountEquity, available, locked: '0', maxTransferOut: available, assetMode: 'single' },
];
const FUTURES_WALLETS = new Map([
  ['USDT-FUTURES', margin('USDT', '25410.5', '14200')],
  ['USDC-FUTURES', margin('USDC', '2000', '1460')],
  ['COIN-FUTURES', margin('BTC', '0.05', '0.04')],
]);
const WALLET_VALUES = Object.entries({ spot: '49120.4', futures: '31660.5', funding: '500' });

export const classicRoutes: SimulatedRoutes = {
  '/api/v2/spot/account/info': () => bitgetReply({ userId: '1' }),
  '/api/v2/spot/trade/unfilled-orders': orderRoute({
    orders: OPEN_ORDERS,
    isListed: isAskedKind,
    toRow: (order) => ({
      ...baseRow(order),
      priceAvg: order.price,
      basePrice: averageOf(order),
      triggerPrice: order.plan && order.price,
    }),
  }),
  '/api/v2/spot/trade/current-plan-order': orderRoute({
    orders: OPEN_ORDERS.filter(({ plan }) => plan === 'trigger'),
    toRow: (order) => ({
      ...baseRow(order),
      status: 'not_trigger',
      planType: 'amount',
      executePrice: order.price,
      triggerPrice: order.price,
    }),
    wrap: (orderList, idLessThan, nextFlag) => ({ orderList, idLessThan, nextFlag }),
  }),
  '/api/v2/mix/order/orders-pending': orderRoute({
    orders: OPEN_ORDERS,
    isListed: ({ plan, status }, query) => !plan && status === (query.get('status') ?? 'live'),
    toRow: futuresRow,
    wrap: entrusted,
  }),
  '/api/v2/mix/order/orders-plan-pending': orderRoute({
    orders: OPEN_ORDERS,
    isListed: ({ plan }, query) => !!plan && PLAN_LISTS[plan] === query.get('planType'),
    toRow: planRow,
    wrap: entrusted,
  }),
  '/api/v2/spot/trade/history-orders': orderRoute({
    orders: PAST_ORDERS,
    isListed: isAskedKind,
    toRow(order) {
      const feeDetail = order.fee ? JSON.stringify({ USDT: { feeCoinCode: 'USDT', totalFee: -order.fee } }) : '';
      return { ...baseRow(order), price: order.price, priceAvg: averageOf(order), feeDetail };
    },
  }),
  '/api/v2/mix/order/orders-history': orderRoute({ orders: PAST_ORDERS, toRow: futuresRow, wrap: entrusted }),
  '/api/v2/spot/trade/fills': orderRoute({
    orders: PAST_ORDERS.filter(isFilled),
    toRow: (order) => ({
      ...baseRow(order),
      tradeId: order.orderId,
      priceAvg: order.price,
      feeDetail: feeOf(order),
      tradeScope: 'maker',
    }),
  }),
  '/api/v2/mix/order/fills': orderRoute({
    orders: PAST_ORDERS.filter(isFilled),
    toRow: (order) => ({
      ...futuresRow(order),
      tradeId: order.orderId,
      feeDetail: [feeOf(order)],
      tradeScope: 'maker',
    }),
    wrap: (fillList, endId) => ({ fillList, endId }),
  }),
  '/api/v2/mix/position/all-position': (query) =>
    bitgetReply(
      positions()
        .filter(
          ({ category, row }) =>
            category === query.get('productType') && row.marginCoin === (query.get('marginCoin') ?? row.marginCoin),
        )
        .map(({ row, side, entry, pnl }) => ({ ...row, holdSide: side, openPriceAvg: entry, unrealizedPL: pnl })),
    ),
  '/api/v2/spot/account/assets': () =>
    bitgetReply([cash('USDT', '12000', '3950'), cash('BTC', '0.2', '0.1'), cash('ETH', '1', '1.5')]),
  '/api/v2/mix/account/accounts': (query) => bitgetReply(FUTURES_WALLETS.get(query.get('productType') ?? '') ?? []),
  '/api/v2/account/funding-assets': () => bitgetReply([cash('USDT', '500', '')]),
  '/api/v2/account/all-account-balance': () =>
    bitgetReply(WALLET_VALUES.map(([accountType, usdtBalance]) => ({ accountType, usdtBalance }))),
};

import { connect, type TestSetup } from '@marketglass/testing/connect';
import server from '../src/main.ts';

export const S = '/spot/api/v3.3';
export const F = '/futures/api/v2.3';
export const M = '/public-api/market/v1';
export const W = '/public-api/wallet/v1/user';

/** A reply of markets v1 or wallet v1. */
export const envelope = (data) => ({ code: 1, msg: 'Success', success: true, data });

/** The BTSE server, with some paths answered by a body, or by a function that gives one or a `Response`. */
export async function btse(replies = {}, setup: TestSetup = {}) {
  const session = await connect(server, {
    async venue(request, simulated) {
      const reply = replies[request.path];
      const body = typeof reply === 'function' ? await reply(request, simulated) : reply;
      return body === undefined || body instanceof Response ? body : Response.json(body);
    },
    ...setup,
  });
  return { ...session, sentTo: (path) => session.requests.filter((request) => request.path === path) };
}

export const refuse =
  (status, errorCode, message, headers = {}) =>
  () =>
    Response.json({ status, errorCode, message, extraData: null }, { status, headers });

const PLACED_AT = Date.UTC(2026, 2, 4, 5, 6, 7);
const order = {
  clOrderID: '',
  side: 'BUY',
  orderType: 76,
  price: 60_000,
  avgFilledPrice: 0,
  timestamp: PLACED_AT,
  orderState: 'STATUS_ACTIVE',
  timeInForce: 'GTC',
  triggerOrder: false,
  triggerOrderType: 0,
  triggerPrice: 0,
  triggerOriginalPrice: 0,
  trailValue: 0,
};

export const spotOrder = (fields = {}) => ({
  ...order,
  orderID: 'spot-1',
  symbol: 'BTC-USDT',
  triggered: true,
  currentOrderBaseSize: 0.5,
  remainingOrderBaseSize: 0.5,
  totalFilledBaseSize: 0,
  ...fields,
});

export const futuresOrder = (fields = {}) => ({
  ...order,
  orderID: 'futures-1',
  symbol: 'BTC-PERP',
  triggered: false,
  contractSize: 0.00001,
  currentOrderSize: 300,
  remainingSize: 300,
  totalFilledSize: 0,
  positionId: 'BTC-PERP-USDT',
  ...fields,
});

export const stopOrder = (fields = {}) =>
  futuresOrder({
    side: 'SELL',
    orderType: 77,
    price: 0,
    triggerOrder: true,
    triggerOrderType: 1001,
    triggerPrice: 55_000,
    ...fields,
  });

export const position = (fields = {}) => ({
  symbol: 'BTC-PERP',
  side: 'BUY',
  size: 300,
  contractSize: 0.00001,
  entryPrice: 59_000,
  markPrice: 60_000,
  liquidationPrice: 30_000,
  orderValue: 180,
  unrealizedProfitLoss: 3,
  marginType: 91,
  isolatedLeverage: 25,
  currentLeverage: 1.5,
  positionId: 'BTC-PERP-USDT',
  ...fields,
});

export const withOrders = (spot, futures) => ({ [`${S}/user/open_orders`]: spot, [`${F}/user/open_orders`]: futures });

// The ledger of the account's filled orders, with its funding payments, deposits and withdrawals.

import { multiply, sum } from '@marketglass/core/decimal';
import { DAY, HOUR } from '@marketglass/core/time';
import type { SimulatedRoutes } from '@marketglass/markets/simulation/series';
import { COIN_MARGINED } from '../categories.ts';
import { PAST_ORDERS, positionSideOf, TODAY } from './holdings.ts';
import { isFilled, listed, orderRoute } from './order-pages.ts';

interface Movement {
  orderId: string;
  time: number;
  category: string;
  symbol: string;
  coin: string;
  classicType: string;
  unifiedType: string;
  /** Before the fee. */
  amount: number;
  fee: number;
}

const BALANCE = '12000';

const TRADES = PAST_ORDERS.filter(isFilled).map((order, index): Movement => {
  const { orderId, time, category, symbol, feeCoin: coin, side, closes } = order;
  const shared = { orderId, time, category, symbol, coin, fee: -order.fee };
  if (category === 'SPOT') {
    const unifiedType = side === 'buy' ? 'ORDER_DEALT_FROZEN_OUT' : 'ORDER_DEALT_IN';
    const amount = multiply(order.price, order.size, side === 'buy' ? -1 : 1);
    return { ...shared, classicType: side, unifiedType, amount };
  }
  const classicType = `${closes ? 'close' : 'open'}_${positionSideOf(order)}`;
  // A closing trade makes from -40 to 80 times its fee.
  const amount = closes ? multiply(order.fee, ((index * 37) % 121) - 40) : 0;
  return { ...shared, classicType, unifiedType: classicType.toUpperCase(), amount };
});

/** The same movement at even intervals over 85 days. `serial` keeps the ids of different kinds apart. */
function repeated(serial: number, everyMs: number, fields: Partial<Movement>): Movement[] {
  const blank = { category: 'SPOT', symbol: '', coin: 'USDT', classicType: '', unifiedType: '', amount: 0, fee: 0 };
  return Array.from({ length: Math.floor((85 * DAY) / everyMs) }, (_, index) => {
    const time = TODAY - (index + 1) * everyMs;
    return { ...blank, orderId: `${time}00000${serial}`, time, ...fields };
  });
}

const FUNDING = repeated(2, 8 * HOUR, {
  category: 'USDT-FUTURES',
  symbol: 'BTCUSDT',
  classicType: 'contract_settle_fee',
  unifiedType: 'CONTRACT_MAIN_SETTLE_FEE_USER_OUT',
  amount: -1.25,
});
const DEPOSITS = repeated(3, 12 * DAY, { classicType: 'deposit', amount: 2000 });
const WITHDRAWALS = repeated(4, 20 * DAY, { classicType: 'withdraw', amount: -750, fee: -1 });

const newestFirst = (...lists: Movement[][]) =>
  lists.flat().sort((a, b) => Number(a.orderId < b.orderId) - Number(a.orderId > b.orderId));
const TRADING = newestFirst(TRADES, FUNDING);

type Route = ReturnType<typeof orderRoute>;

/** For a route that takes no product, and so ignores one. */
const withoutProduct = (route: Route) => (query: URLSearchParams) =>
  route(new URLSearchParams([...query].filter(([name]) => name !== 'category' && name !== 'productType')));

function externalRoute(orders: Movement[], isUnified: boolean): Route {
  const toRow = ({ orderId, time, coin, classicType: type, amount, fee }: Movement) => ({
    ...{ orderId, coin, type, size: `${Math.abs(amount)}`, status: 'success', dest: 'on_chain', chain: 'TRC20' },
    ...{ toAddress: '', fromAddress: '' },
    ...(isUnified
      ? { recordId: '', clientOid: null, createdTime: `${time}`, updatedTime: `${time}` }
      : { tradeId: '', cTime: `${time}`, uTime: `${time}` }),
    ...(type === 'withdraw' && { fee: `${fee}`, confirm: '20', clientOid: null, ...(!isUnified && { tag: '' }) }),
  });
  return withoutProduct(orderRoute({ orders, toRow, longestDays: isUnified ? 30 : 90 }));
}

export const ledgerRoutes: SimulatedRoutes = {
  '/api/v2/spot/account/bills': withoutProduct(
    orderRoute({
      orders: newestFirst(TRADES, DEPOSITS, WITHDRAWALS),
      toRow: ({ orderId, time, coin, symbol, classicType, amount, fee }) => ({
        ...{ billId: orderId, coin, groupType: symbol ? 'transaction' : classicType, businessType: classicType },
        ...{ size: `${amount}`, fees: `${fee}`, balance: BALANCE, cTime: `${time}` },
      }),
    }),
  ),
  '/api/v2/mix/account/bill': orderRoute({
    orders: TRADING.filter(({ category }) => category !== COIN_MARGINED),
    toRow: ({ orderId, time, coin, symbol, classicType, amount, fee }) => ({
      ...{ billId: orderId, symbol, coin, businessType: classicType, amount: `${amount}`, fee: `${fee}` },
      ...{ feeByCoupon: '', balance: BALANCE, cTime: `${time}` },
    }),
    wrap: (bills, endId) => ({ bills, endId }),
    longestDays: 30,
  }),
  '/api/v2/spot/wallet/deposit-records': externalRoute(DEPOSITS, false),
  '/api/v2/spot/wallet/withdrawal-records': externalRoute(WITHDRAWALS, false),
  '/api/v3/account/financial-records': orderRoute({
    orders: TRADING,
    toRow: ({ orderId, time, category, coin, symbol, unifiedType, amount, fee }) => ({
      ...{ id: orderId, category, symbol, coin, type: unifiedType, fee: `${fee}`, balance: BALANCE, ts: `${time}` },
      ...{ positionType: 'crossed', positionAmount: '0', positionBalance: '0' },
      amount: `${category === 'SPOT' ? amount : sum([amount, fee])}`,
    }),
    wrap: listed,
    longestDays: 30,
  }),
  '/api/v3/account/funding-financial-records': withoutProduct(
    orderRoute({
      orders: newestFirst(DEPOSITS, WITHDRAWALS),
      toRow: ({ orderId, time, coin, classicType, amount }) => ({
        ...{ id: orderId, coin, groupType: classicType, type: classicType },
        ...{ amount: `${amount}`, balance: BALANCE, ts: `${time}` },
      }),
      wrap: listed,
      longestDays: 30,
    }),
  ),
  '/api/v3/account/deposit-records': externalRoute(DEPOSITS, true),
  '/api/v3/account/withdrawal-records': externalRoute(WITHDRAWALS, true),
};

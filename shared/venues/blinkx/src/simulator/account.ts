import { DAY, HOUR, MINUTE } from '@marketglass/core/time';
import { formatIst } from '../market-hours.ts';
import { priceOf } from './market.ts';

const FIRST_ORDER_AT = Math.floor(Date.now() / HOUR) * HOUR - 2 * HOUR;

const PLACED = [
  ['RELIANCE', 'BUY', 'LIMIT', 25, 25, 'COMPLETE', 1],
  ['INFY', 'SELL', 'LIMIT', 40, 15, 'OPEN', 1],
  ['RELIANCE', 'SELL', 'SL', 25, 0, 'TRIGGER PENDING', 0.98],
  ['TCS', 'BUY', 'LIMIT', 500, 0, 'REJECTED', 1],
  ['SBIN', 'BUY', 'LIMIT', 60, 0, 'CANCELLED', 0.97],
] as const;

const roundToPaise = (amount: number) => Number(amount.toFixed(2));

const orders = PLACED.map(
  ([symbol, transaction_type, order_type, quantity, filled_quantity, status, factor], index) => {
    const time = FIRST_ORDER_AT + index * 7 * MINUTE;
    const price = Number((priceOf(symbol, time) * factor).toFixed(1));
    return {
      order_id: `26010500000${index + 1}`,
      tradingsymbol: `${symbol}-EQ`,
      exchange: 'NSE',
      product: 'MIS',
      validity: 'DAY',
      transaction_type,
      order_type,
      quantity,
      filled_quantity,
      status,
      price,
      order_timestamp: formatIst(time),
      trigger_price: order_type === 'SL' ? price + 1 : 0,
      average_price: filled_quantity ? price : 0,
      status_message: status === 'REJECTED' ? 'Insufficient funds.' : null,
    };
  },
);

const filled = orders.filter(({ filled_quantity }) => filled_quantity > 0);

function atLastPrice(tradingsymbol: string, quantity: number, average_price: number) {
  const last_price = priceOf(tradingsymbol.replace('-EQ', ''));
  return {
    tradingsymbol,
    exchange: 'NSE',
    quantity,
    average_price,
    last_price,
    pnl: roundToPaise((last_price - average_price) * quantity),
  };
}

function positions() {
  const net = filled.map(({ tradingsymbol, transaction_type, filled_quantity, price }) => {
    const position = atLastPrice(tradingsymbol, transaction_type === 'BUY' ? filled_quantity : -filled_quantity, price);
    return { ...position, product: 'MIS', multiplier: 1, realised: 0, unrealised: position.pnl };
  });
  return { net, day: net };
}

const segment = (cash: number, debits: number) => ({
  enabled: cash > 0,
  net: cash - debits,
  available: { cash, collateral: 0, live_balance: cash - debits },
  utilised: { debits, m2m_realised: 0, m2m_unrealised: 0 },
});

export const accountRoutes: Record<string, () => unknown> = {
  '/user/profile': () => ({ user_id: 'DEMO01' }),
  '/user/margins': () => ({ equity: segment(250_000, 18_400), commodity: segment(0, 0) }),
  '/orders': () => orders,
  '/trades': () =>
    filled.map((order, index) => ({
      ...order,
      trade_id: `7100${index}`,
      quantity: order.filled_quantity,
      fill_timestamp: order.order_timestamp,
    })),
  '/portfolio/positions': positions,
  '/portfolio/holdings': () =>
    ['SBIN', 'TCS'].map((symbol) => ({
      ...atLastPrice(`${symbol}-EQ`, 30, priceOf(symbol, FIRST_ORDER_AT - 200 * DAY)),
      product: 'CNC',
    })),
};

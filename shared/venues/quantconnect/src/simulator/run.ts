// A seeded swing strategy, written out as LEAN would. It keeps its own books, apart from the code that analyses it.

import { seededRandom } from '@marketglass/core/random';
import { DAY, HOUR, isoTime } from '@marketglass/core/time';

const START = Date.UTC(2022, 0, 3);
const START_CASH_CENTS = 10_000_000;
const FEE_CENTS = 100;
const STOCKS: [id: string, cents: number][] = [
  ['SPY R735QTJ8XC9X', 47_500],
  ['QQQ RIWIV7K5Z9LX', 39_800],
  ['AAPL R735QTJ8XC9X', 17_800],
  ['MSFT R735QTJ8XC9X', 33_500],
  ['IBM R735QTJ8XC9X', 13_400],
];

interface RunPlan {
  id: string;
  orders: number;
  /** A position that has gained this much is sold at the next chance. */
  takeProfitPercent: number;
  /** The time of midnight on the run's first Monday. */
  start?: number;
}

interface Stock {
  symbol: { value: string; id: string; permtick: string };
  cents: number;
  lot?: { orderId: number; time: number; cents: number; quantity: number; low: number; high: number } | undefined;
}

interface Ticket {
  id: number;
  stock: Stock;
  time: number;
  quantity: number;
  fillCents: number;
  outcome: 'filled' | 'canceled' | 'invalid';
  tag: string;
}

function toOrder(algorithmId: string, { id, stock, time, quantity, fillCents, outcome, tag }: Ticket) {
  const { symbol, cents } = stock;
  const isFilled = outcome === 'filled';
  const price = isFilled ? fillCents / 100 : 0;
  const event = (orderEventId: number, status: string, rest = {}) => ({
    id: `${algorithmId}-${id}-${orderEventId}`,
    algorithmId,
    orderId: id,
    orderEventId,
    symbol: symbol.id,
    symbolValue: symbol.value,
    symbolPermtick: symbol.value,
    time: time / 1000,
    status,
    fillPrice: 0,
    fillPriceCurrency: 'USD',
    fillQuantity: 0,
    direction: quantity > 0 ? 'buy' : 'sell',
    message: null,
    isAssignment: false,
    quantity,
    ...rest,
  });
  const endings = {
    filled: { orderFeeAmount: FEE_CENTS / 100, orderFeeCurrency: 'USD', fillPrice: price, fillQuantity: quantity },
    invalid: {
      message: `Order Error: ids: [${id}], Insufficient buying power to complete orders (Value:[${(quantity * cents) / 100}])`,
    },
    canceled: {},
  };
  return {
    type: outcome === 'canceled' ? 1 : 0,
    ...(outcome === 'canceled' && { limitPrice: Math.round(cents * 0.99) / 100 }),
    id,
    contingentId: 0,
    brokerId: [String(id)],
    symbol,
    price,
    priceCurrency: 'USD',
    time: isoTime(time),
    createdTime: isoTime(time),
    ...(isFilled && { lastFillTime: isoTime(time) }),
    quantity,
    status: { filled: 3, canceled: 5, invalid: 7 }[outcome],
    tag,
    properties: { timeInForce: [] },
    securityType: 1,
    direction: quantity > 0 ? 0 : 1,
    value: isFilled ? (quantity * fillCents) / 100 : 0,
    orderSubmissionData: { bidPrice: (cents - 1) / 100, askPrice: (cents + 1) / 100, lastPrice: cents / 100 },
    isMarketable: outcome !== 'canceled',
    priceAdjustmentMode: 1,
    events: [event(1, 'submitted'), event(2, outcome, endings[outcome])],
  };
}

/** Sessions of weekdays, with enough steps in each for the run to span about two years. */
function timeOfStep(step: number, stepsPerDay: number): number {
  const day = Math.floor(step / stepsPerDay);
  const withinDay = Math.floor(((step % stepsPerDay) * 6 * HOUR) / stepsPerDay / 1000) * 1000;
  return (day + 2 * Math.floor(day / 5)) * DAY + 15 * HOUR + withinDay;
}

/** LEAN values a position at what selling it would bring: the bid, less the fee. */
const openProfitCents = ({ cents, lot }: Stock) => (lot ? (cents - 1 - lot.cents) * lot.quantity - FEE_CENTS : 0);

export function simulateRun(plan: RunPlan) {
  const random = seededRandom('quantconnect');
  const stocks: Stock[] = STOCKS.map(([id, cents]) => {
    const value = id.split(' ')[0] ?? id;
    return { symbol: { value, id, permtick: value }, cents };
  });
  const stepsPerDay = Math.ceil(plan.orders / 330);
  const orders = [];
  const closedTrades = [];
  const equity: [time: number, value: number][] = [[(START + 5 * HOUR) / 1000, START_CASH_CENTS / 100]];
  const spyPrice = () => (stocks[0]?.cents ?? 0) / 100;
  const benchmark: [time: number, price: number][] = [[(START + 5 * HOUR) / 1000, spyPrice()]];
  const cents = { cash: START_CASH_CENTS, fees: 0, volume: 0, pnl: 0, open: 0 };
  for (let step = 0; orders.length < plan.orders; step++) {
    const time = (plan.start ?? START) + timeOfStep(step, stepsPerDay);
    for (const stock of stocks)
      stock.cents = Math.round(
        stock.cents * (1 + ((random() - 0.49) * 0.03) / Math.sqrt(stepsPerDay) / (stepsPerDay > 2 ? 2 : 1)),
      );
    for (const { lot, cents: price } of stocks) {
      if (lot) Object.assign(lot, { low: Math.min(lot.low, price), high: Math.max(lot.high, price) });
    }
    const stock = stocks[step % stocks.length] as Stock;
    const luck = random();
    const slip = Math.floor(random() * 3);
    const { lot } = stock;
    const hasGained = lot && stock.cents >= lot.cents * (1 + plan.takeProfitPercent / 100);
    if (lot && !hasGained && luck < 0.5) continue;
    const id: number = orders.length + 1;
    const quantity = lot ? -lot.quantity : Math.max(1, Math.floor(1_500_000 / stock.cents));
    const outcome = lot || luck > 0.1 ? 'filled' : luck > 0.04 ? 'canceled' : 'invalid';
    const fillCents = stock.cents + Math.sign(quantity) * (1 + slip);
    const tag = lot ? (hasGained ? 'take profit' : 'time exit') : '';
    orders.push(toOrder(plan.id, { id, stock, time, quantity, fillCents, outcome, tag }));
    if (outcome !== 'filled') continue;
    cents.cash -= quantity * fillCents + FEE_CENTS;
    cents.fees += FEE_CENTS;
    cents.volume += Math.abs(quantity) * fillCents;
    stock.lot = lot ? undefined : { orderId: id, time, cents: fillCents, quantity, low: fillCents, high: fillCents };
    equity.push([
      time / 1000,
      stocks.reduce((total, held) => total + (held.lot?.quantity ?? 0) * held.cents, cents.cash) / 100,
    ]);
    benchmark.push([time / 1000, spyPrice()]);
    cents.open = stocks.reduce((total, held) => total + openProfitCents(held), 0);
    if (!lot) continue;
    const pnl = (fillCents - lot.cents) * lot.quantity;
    cents.pnl += pnl;
    closedTrades.push({
      symbols: [stock.symbol],
      entryTime: isoTime(lot.time),
      entryPrice: lot.cents / 100,
      direction: 0,
      quantity: lot.quantity,
      exitTime: isoTime(time),
      exitPrice: fillCents / 100,
      profitLoss: pnl / 100,
      totalFees: (2 * FEE_CENTS) / 100,
      mae: ((Math.min(lot.low, fillCents) - lot.cents) * lot.quantity) / 100,
      mfe: ((lot.high - lot.cents) * lot.quantity) / 100,
      isWin: pnl > 0,
      orderIds: [lot.orderId, id],
    });
  }
  const totals = {
    fees: cents.fees / 100,
    volume: cents.volume / 100,
    pnl: cents.pnl / 100,
    open: cents.open / 100,
    cash: cents.cash / 100,
  };
  return { plan, orders, closedTrades, equity, benchmark, stocks, totals, startCash: START_CASH_CENTS / 100 };
}

export type Run = ReturnType<typeof simulateRun>;

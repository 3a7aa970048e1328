import { DAY, HOUR, SECOND } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { simulatedPrice } from '@marketglass/markets/simulation/prices';
import { numberIn, type SimulatedRoutes, simulatedFundingRate } from '@marketglass/markets/simulation/series';
import { SOL_LONG, today } from './holdings.ts';
import { decimal, page, refusal } from './wire.ts';

const HISTORY_DAYS = 45;
const TRADE_SIZE = 10;
const FEE_RATE = 0.00055;

const days = () => Array.from({ length: HISTORY_DAYS }, (_, index) => today() - index * DAY);

/** Each day the account pays funding on its long, adds to it in the morning, and sells as much in the evening. */
function events() {
  const priceAt = (time: number) => simulatedPrice(COINS.SOL, time);
  const event = (time: number, side: string, size: number) => ({
    time,
    side,
    size,
    price: priceAt(time),
    fee: 0,
    profit: 0,
    funding: 0,
  });
  const trade = (time: number, side: string) => ({
    ...event(time, side, TRADE_SIZE),
    fee: TRADE_SIZE * priceAt(time) * FEE_RATE,
  });
  const payment = (time: number) => ({
    ...event(time, 'Buy', SOL_LONG),
    funding: -SOL_LONG * priceAt(time) * simulatedFundingRate(COINS.SOL, time),
  });
  return days().flatMap((day) => [
    payment(day + 16 * HOUR),
    { ...trade(day + 15 * HOUR, 'Sell'), profit: TRADE_SIZE * (priceAt(day + 15 * HOUR) - priceAt(day + 9 * HOUR)) },
    trade(day + 9 * HOUR, 'Buy'),
    payment(day + 8 * HOUR),
    payment(day),
  ]);
}

type Event = ReturnType<typeof events>[number];

function execution({ time, side, size, price, fee, funding }: Event) {
  return {
    symbol: 'SOLUSDT',
    execId: `exec-${time}`,
    orderId: `order-${time}`,
    execType: fee ? 'Trade' : 'Funding',
    execTime: String(time),
    side,
    execPrice: String(price),
    execQty: String(size),
    execFee: decimal(fee - funding),
    feeCurrency: '',
  };
}

function logRow({ time, side, fee, funding, profit }: Event) {
  return {
    id: `4071_SOLUSDT_${time}`,
    tradeId: `exec-${time}`,
    transactionTime: String(time),
    type: fee ? 'TRADE' : 'SETTLEMENT',
    category: 'linear',
    symbol: 'SOLUSDT',
    side,
    currency: 'USDT',
    cashFlow: decimal(profit),
    funding: fee ? '' : decimal(funding),
    fee: decimal(fee),
    change: decimal(profit + funding - fee),
    cashBalance: '',
  };
}

/** A deposit every 20 days. */
const deposits = () =>
  days()
    .filter((day) => (day / DAY) % 20 === 0)
    .map((time) => ({ time }));

function depositRow({ time }: { time: number }) {
  return {
    currency: 'USDT',
    ioDirection: 'I',
    txnAmt: '300',
    createTime: String(time / SECOND),
    afterAmt: '',
    showBusiTypeEn: 'Deposit',
    descriptionEn: 'Deposit',
  };
}

/** One page of the rows from `start` to `end`, both included. */
function pageOfWeek<Item extends { time: number }>(
  items: Item[],
  toRow: (item: Item) => object,
  { query, start, end, maxSize }: { query: URLSearchParams; start: number; end: number; maxSize: number },
): Response {
  if (end < start || end - start > 7 * DAY) return refusal(10001, 'The time range cannot exceed 7 days.');
  return page(
    items.filter(({ time }) => time >= start && time <= Math.min(end, Date.now())).map(toRow),
    query,
    maxSize,
  );
}

function rangeOf(query: URLSearchParams) {
  return { query, start: numberIn(query, 'startTime', Date.now() - DAY), end: numberIn(query, 'endTime', Date.now()) };
}

export const HISTORY_ROUTES: SimulatedRoutes = {
  '/v5/execution/list': (query) => {
    const hasRows = query.get('category') === 'linear' && (query.get('symbol') ?? 'SOLUSDT') === 'SOLUSDT';
    return pageOfWeek(hasRows ? events() : [], execution, { ...rangeOf(query), maxSize: 100 });
  },
  '/v5/account/transaction-log': (query) => pageOfWeek(events(), logRow, { ...rangeOf(query), maxSize: 50 }),
  '/v5/asset/fundinghistory': (query) =>
    pageOfWeek(deposits(), depositRow, {
      query,
      start: numberIn(query, 'createTimeFrom', 0) * SECOND,
      end: numberIn(query, 'createTimeTo', Infinity) * SECOND,
      maxSize: 100,
    }),
};

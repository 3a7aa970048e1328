// Positions, holdings and funds in the shapes that BlinkX's SDK returns. Profit here is before charges, as it is there.
import { divide, multiply, subtract, sum, toCents } from '@marketglass/core/decimal';
import { DAY } from '@marketglass/core/time';
import { isWeekday } from '@marketglass/venue-blinkx';
import type { Account } from '../broker/account.ts';
import { isDelivery } from '../broker/model.ts';
import type { Amount, Position, PositionDay } from '../broker/position.ts';
import { tokenOf } from './order-replies.ts';

/** By price key. It lacks those that the prices do not show. */
export type PreviousCloses = ReadonlyMap<string, number>;

const NOTHING: Amount = { quantity: 0, value: 0 };

const averageOf = ({ value, quantity }: Amount) => divide(value, quantity) ?? 0;
const join = (a: Amount, b: Amount) => ({ quantity: a.quantity + b.quantity, value: sum([a.value, b.value]) });
const hasTraded = ({ buy, sell }: PositionDay) => buy.quantity + sell.quantity > 0;

/** Shares that were bought for delivery on an earlier day are holdings, and no longer a position. */
const isHolding = ({ product }: Position, { opening }: PositionDay) => isDelivery(product) && opening.quantity > 0;

const namesOf = ({ symbol, instrument, product }: Position) => ({
  tradingsymbol: symbol,
  exchange: instrument.exchange,
  instrument_token: tokenOf(instrument),
  product: product.toUpperCase(),
});

/** `carried` is what the row takes over from earlier days. */
function positionReply(position: Position, day: PositionDay, carried: Amount, last: number, close: number) {
  const carriedSize = { quantity: Math.abs(carried.quantity), value: Math.abs(carried.value) };
  const buy = carried.quantity > 0 ? join(day.buy, carriedSize) : day.buy;
  const sell = carried.quantity < 0 ? join(day.sell, carriedSize) : day.sell;
  const quantity = buy.quantity - sell.quantity;
  const value = subtract(sell.value, buy.value);
  const pnl = sum([value, multiply(quantity, last)]);
  const openSide = quantity === position.quantity ? { quantity, value: position.basis } : quantity > 0 ? buy : sell;
  const averagePrice = quantity === 0 ? 0 : averageOf(openSide);
  const unrealised = toCents(multiply(quantity, subtract(last, averagePrice)));
  return {
    ...namesOf(position),
    quantity,
    overnight_quantity: carried.quantity,
    multiplier: 1,
    average_price: averagePrice,
    close_price: close,
    last_price: last,
    value,
    pnl,
    m2m: close ? sum([pnl, carried.value, -multiply(carried.quantity, close)]) : pnl,
    unrealised,
    realised: subtract(pnl, unrealised),
    ...Object.fromEntries(
      Object.entries({ buy, sell, day_buy: day.buy, day_sell: day.sell }).flatMap(([name, amount]) => [
        [`${name}_quantity`, amount.quantity],
        [`${name}_price`, averageOf(amount)],
        [`${name}_value`, amount.value],
      ]),
    ),
  };
}

/** A position that was closed today stays in both lists, with a quantity of 0. */
export function positionsReply(account: Account, now: number, closes: PreviousCloses) {
  const net = [];
  const today = [];
  for (const position of account.positions) {
    const day = position.dayOf(now);
    const carried = isHolding(position, day) ? NOTHING : day.opening;
    const last = account.lastPriceOf(position);
    const close = closes.get(position.instrument.key) ?? 0;
    if (hasTraded(day) || carried.quantity !== 0) net.push(positionReply(position, day, carried, last, close));
    if (hasTraded(day)) today.push(positionReply(position, day, NOTHING, last, close));
  }
  return { net, day: today };
}

/** Shares settle at the end of the first weekday after their purchase. */
function unsettledOf({ days }: Position, today: PositionDay): number {
  const bought = days.find(({ midnight }) => midnight < today.midnight);
  if (!bought) return 0;
  let settlesOn = bought.midnight + DAY;
  while (!isWeekday(settlesOn)) settlesOn += DAY;
  return today.midnight <= settlesOn ? Math.max(0, bought.buy.quantity - bought.sell.quantity) : 0;
}

export function holdingsReply(account: Account, now: number, closes: PreviousCloses) {
  return account.positions.flatMap((position) => {
    const day = position.dayOf(now);
    if (!isHolding(position, day)) return [];
    const sold = Math.max(0, day.sell.quantity - day.buy.quantity);
    const left = Math.max(0, day.opening.quantity - sold);
    const unsettled = Math.min(left, unsettledOf(position, day));
    const averagePrice = averageOf(day.opening);
    const last = account.lastPriceOf(position);
    const close = closes.get(position.instrument.key) ?? 0;
    const dayChange = close && subtract(last, close);
    return {
      ...namesOf(position),
      isin: '',
      price: 0,
      quantity: left - unsettled,
      t1_quantity: unsettled,
      used_quantity: sold,
      realised_quantity: left - unsettled,
      opening_quantity: day.opening.quantity,
      collateral_quantity: 0,
      average_price: averagePrice,
      last_price: last,
      close_price: close,
      pnl: toCents(multiply(left, subtract(last, averagePrice))),
      day_change: dayChange,
      day_change_percentage: divide(multiply(dayChange, 100), close) ?? 0,
    };
  });
}

function segmentReply(enabled: boolean, funds?: ReturnType<Account['funds']>, openingBalance = 0) {
  const { cash = 0, used = 0, free = 0, openLoss = 0, blocked } = funds ?? {};
  return {
    enabled,
    net: free,
    available: {
      cash,
      opening_balance: openingBalance,
      live_balance: free,
      collateral: 0,
      intraday_payin: 0,
      adhoc_margin: 0,
    },
    utilised: {
      debits: used,
      span: toCents(blocked?.span ?? 0),
      exposure: 0,
      option_premium: toCents(blocked?.premium ?? 0),
      m2m_realised: 0,
      m2m_unrealised: openLoss,
    },
  };
}

/** The paper account has one pool of funds, which stands under `equity`. */
export const marginsReply = (account: Account) => ({
  equity: segmentReply(true, account.funds(), account.startingBalance),
  commodity: segmentReply(false),
});

// Drives the paper broker directly, with no server and no sandbox.
import { toBars } from '@marketglass/core/bars';
import { MINUTE } from '@marketglass/core/time';
import { parseOrder } from '../src/broker/order-request.ts';
import { PaperBroker } from '../src/broker/paper-broker.ts';
import { seriesOfBars } from '../src/prices/price-series.ts';
import { orderOf } from '../src/strategy/run-rows.ts';

export const ist = (when) => Date.parse(`${when.length < 10 ? '2026-06-01 ' : ''}${when}+05:30`);

const listed = { lotSize: 1, tickSize: 0.05, keepsExchangeHours: true };
const contract = (strike) => ({ isOnIndex: true, expiresAt: null, strike, isCall: true, family: 'NIFTY calls' });
export const SHARE = { ...listed, key: 'SHARE', token: '1', exchange: 'NSE', kind: 'share' };
export const FUTURE = {
  ...listed,
  key: 'FUTURE',
  token: '2',
  exchange: 'NFO',
  kind: 'future',
  lotSize: 75,
  contract: contract(null),
};
export const callAt = (strike) => ({ ...FUTURE, key: `CALL${strike}`, kind: 'option', contract: contract(strike) });

/** A broker with its rules on. A bare time is on Monday 1 June 2026, in IST. */
export function paperDay(settings = {}, usual = SHARE, isStale = undefined) {
  const broker = new PaperBroker({ hasRules: true, ...settings }, isStale);
  let now = ist('10:00');
  const at = (when) => {
    now = ist(when);
    broker.advanceTo(now);
  };
  const moment = (isTrading = true) => ({ time: now, isTrading });
  const place = (transaction_type, quantity, { instrument = usual, isTrading, ...rest } = {}) => {
    const request = parseOrder({ tradingsymbol: instrument.key, transaction_type, quantity, ...rest });
    return broker.place(request, instrument, moment(isTrading));
  };
  return {
    broker,
    at,
    place,
    modify: ({ id }, changes) => broker.modify(id, changes, moment()),
    cancel: ({ id }) => broker.cancel(id, now),
    price(price, when = undefined, { key } = usual) {
      now = when ? ist(when) : now + 1000;
      broker.onTick({ key, time: now, price });
      broker.advanceTo(now);
    },
    /** Shows a candle's open, and returns a function that shows the rest. */
    openCandle(when, prices, minutes = 1) {
      const series = seriesOfBars(toBars([[ist(when), ...prices, 0]]), minutes * MINUTE);
      const show = (index) => {
        now = series.timeAt(index);
        broker.onTick(series.tickAt(index, usual.key));
        broker.advanceTo(now);
      };
      show(0);
      return () => show(1);
    },
  };
}

/** The price of a fill, or else the order's status. */
export const outcomeOf = (order) => orderOf(order).averagePrice ?? order.state.status;

// Quotes and candles in the shapes that BlinkX's SDK returns. A figure that the prices do not show is 0.
import { subtract } from '@marketglass/core/decimal';
import { quote } from '@marketglass/core/secrets';
import { DAY, parseTime } from '@marketglass/core/time';
import { timeframeOf } from '@marketglass/core/timeframe';
import type { CandleRange } from '@marketglass/markets/model/candles';
import { formatIst, INTERVALS, IST, istMidnight } from '@marketglass/venue-blinkx';
import { type PaperInstrument, Refusal } from '../broker/model.ts';
import type { Keywords } from '../broker/order-request.ts';
import type { DayPrices, Tick } from '../prices/source.ts';
import type { QuoteCall } from '../sandbox/messages.ts';
import { tokenOf } from './order-replies.ts';

const DEPTH_LEVELS = 5;
const BARE_DATE = /^\d{4}-\d\d-\d\d$/;

/** Only the best price is known, and no quantity. */
const depthFrom = (best: number) =>
  Array.from({ length: DEPTH_LEVELS }, (_, level) => ({ price: level === 0 ? best : 0, quantity: 0, orders: 0 }));

export function quoteReply(call: QuoteCall, instrument: PaperInstrument, last: Tick, day: DayPrices, now: number) {
  const ltp = { instrument_token: tokenOf(instrument), last_price: last.price };
  if (call === 'ltp') return ltp;
  const ohlc = { open: day.open ?? 0, high: day.high ?? 0, low: day.low ?? 0, close: day.previousClose ?? 0 };
  if (call === 'ohlc') return { ...ltp, ohlc };
  return {
    ...ltp,
    timestamp: formatIst(now),
    last_trade_time: formatIst(last.time),
    volume: day.volume ?? 0,
    average_price: 0,
    oi: day.openInterest ?? 0,
    net_change: ohlc.close && subtract(last.price, ohlc.close),
    lower_circuit_limit: day.lowerCircuit ?? 0,
    upper_circuit_limit: day.upperCircuit ?? 0,
    ohlc,
    depth: { buy: depthFrom(day.bid ?? last.price), sell: depthFrom(day.ask ?? last.ask ?? last.price) },
  };
}

/** The candles that a `historical_data` call asks for. Both of its dates are included. */
export function readHistoryRange({ from_date, to_date, interval, continuous, oi }: Partial<Keywords>): CandleRange {
  if (continuous || oi) throw new Refusal('The paper broker has no continuous contracts and no open interest.');
  const size = INTERVALS.find((known) => known.interval === interval);
  if (!size) {
    const names = INTERVALS.map((known) => known.interval).join(', ');
    throw new Refusal(`interval must be one of ${names} (given ${quote(interval, 40)}).`);
  }
  const from = parseTime(String(from_date), IST);
  const to = parseTime(String(to_date), IST);
  if (from > to) throw new Refusal('from_date must not be after to_date.');
  if (to - from > size.days * DAY)
    throw new Refusal(`One call spans at most ${size.days} days of ${size.interval} candles.`);
  return {
    timeframe: timeframeOf(size.ms),
    start: size.ms === DAY ? istMidnight(from) : from,
    end: to + (BARE_DATE.test(String(to_date)) ? DAY : 1),
  };
}

/** A time as Python reads it into a datetime with its zone. */
export const zonedTime = (time: number) => `${formatIst(time)}+05:30`;

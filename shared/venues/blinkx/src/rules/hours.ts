// When each segment of NSE and BSE stops trading, and when the broker closes intraday positions. Times are IST.
import { MINUTE } from '@marketglass/core/time';
import { istMidnight } from '../market-hours.ts';
import { type Dated, inForce } from './dated.ts';

/** `auctionShare` is a share that has derivatives, and so a closing auction. */
export type Segment = 'share' | 'auctionShare' | 'derivative' | 'expiringIndexContract';

/** Continuous trading ends at these times. */
const CLOSES: Dated<Record<Segment, string>> = [
  ['2026-12-07', { share: '15:30', auctionShare: '15:30', derivative: '15:45', expiringIndexContract: '15:30' }],
  ['2026-08-03', { share: '15:30', auctionShare: '15:15', derivative: '15:40', expiringIndexContract: '15:40' }],
  ['2010-01-04', { share: '15:30', auctionShare: '15:30', derivative: '15:30', expiringIndexContract: '15:30' }],
];

/** BlinkX does not publish its own times, so these lie among other brokers'. */
const SQUARE_OFFS: Dated<Record<'share' | 'derivative', string>> = [
  ['2026-12-07', { share: '15:20', derivative: '15:25' }],
  ['2026-08-03', { share: '15:10', derivative: '15:25' }],
  ['2010-01-04', { share: '15:20', derivative: '15:25' }],
];

/** Rupees for each order with which the broker closes a position, before GST. */
export const SQUARE_OFF_FEE = 50;

const closesAt = inForce(CLOSES);
const squareOffsAt = inForce(SQUARE_OFFS);

/** The moment at which a clock in India shows `clock`, as HH:MM, on the day of `time`. */
export const atIstClock = (time: number, clock: string) =>
  istMidnight(time) + (60 * Number(clock.slice(0, -3)) + Number(clock.slice(-2))) * MINUTE;

export const closeOn = (time: number, segment: Segment) => atIstClock(time, closesAt(time)[segment]);

/** As HH:MM. */
export const squareOffClockOn = (time: number, isShare: boolean) =>
  squareOffsAt(time)[isShare ? 'share' : 'derivative'];

import { DAY, MINUTE } from '@marketglass/core/time';
import {
  atIstClock,
  closeOn,
  formatIst,
  istMidnight,
  isWeekday,
  type Segment,
  sessionOn,
  squareOffClockOn,
} from '@marketglass/venue-blinkx';
import type { Tick } from '../prices/source.ts';
import type { BrokerSettings, OrderTerms, PaperInstrument } from './model.ts';

export const istClockOf = (time: number) => formatIst(time).slice(11, 16);

function segmentOf({ exchange, hasClosingAuction, contract }: PaperInstrument, time: number): Segment {
  if (exchange === 'NSE' || exchange === 'BSE') return hasClosingAuction ? 'auctionShare' : 'share';
  const expiresToday = contract?.expiresAt && istMidnight(contract.expiresAt) === istMidnight(time);
  return expiresToday && contract.isOnIndex ? 'expiringIndexContract' : 'derivative';
}

/** The broker's rules about time. Without the rules, or for a market whose hours are unknown, only midnight counts. */
export class TradingHours {
  readonly #settings: BrokerSettings;

  constructor(settings: BrokerSettings) {
    this.#settings = settings;
  }

  /** When continuous trading ends on the day of `time`. */
  closeOf(instrument: PaperInstrument, time: number): number {
    return this.#govern(instrument) ? closeOn(time, segmentOf(instrument, time)) : istMidnight(time) + DAY - 1;
  }

  /** When MIS positions are closed on the day of `time`. Infinity if they never are. */
  squareOffOf(instrument: PaperInstrument, time: number): number {
    if (!this.#govern(instrument)) return Infinity;
    const isShare = instrument.exchange === 'NSE' || instrument.exchange === 'BSE';
    const clock = this.#settings.squareOffClock ?? squareOffClockOn(time, isShare);
    return Math.min(atIstClock(time, clock), this.closeOf(instrument, time));
  }

  /** When an order that reached the market at `time` lapses. */
  lapseOf({ ttlMinutes }: OrderTerms, instrument: PaperInstrument, time: number): number {
    return Math.min(this.closeOf(instrument, time), time + (ttlMinutes ?? Infinity) * MINUTE);
  }

  /** Whether an order that arrives with the market shut would still be waiting at the next open. */
  waitsOvernight({ variety }: OrderTerms, instrument: PaperInstrument): boolean {
    return variety === 'amo' || !this.#govern(instrument);
  }

  /** Whether orders can trade at this tick, which a price from before the open or after the close does not allow. */
  allows(instrument: PaperInstrument, { time, range, isDaily }: Tick): boolean {
    if (isDaily || !this.#govern(instrument)) return true;
    const since = range?.since ?? time;
    const { open } = sessionOn(since);
    const close = this.closeOf(instrument, since);
    return range ? time > open && since < close : time >= open && time <= close;
  }

  /** Why the broker would reject an order at this time, if it would. `isTrading` is what the prices show. */
  objection(terms: OrderTerms, instrument: PaperInstrument, time: number, isTrading: boolean): string | undefined {
    const { open } = sessionOn(time);
    const close = this.closeOf(instrument, time);
    // Prices on a weekend show a special session, such as a Budget day's.
    const isInHours = !this.#govern(instrument) || (time >= open && time < close && (isTrading || isWeekday(time)));
    if (terms.variety === 'amo') {
      return isInHours && isTrading ? 'An AMO order is taken only while the market is shut.' : undefined;
    }
    if (isInHours) return this.lateMisObjection(terms, instrument, time);
    const hours = `It trades on weekdays from ${istClockOf(open)} to ${istClockOf(close)} IST.`;
    return `The market is closed. ${hours} Use the variety amo to wait for the next open.`;
  }

  lateMisObjection({ product }: OrderTerms, instrument: PaperInstrument, time: number): string | undefined {
    const squareOff = this.squareOffOf(instrument, time);
    if (product !== 'mis' || time < squareOff) return undefined;
    return `MIS orders are not taken after the square-off at ${istClockOf(squareOff)} IST.`;
  }

  #govern(instrument: PaperInstrument): boolean {
    return this.#settings.hasRules && instrument.keepsExchangeHours;
  }
}

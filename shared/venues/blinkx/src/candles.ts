import type { Candle } from '@marketglass/core/bars';
import { invalidInput } from '@marketglass/core/errors';
import { DAY, MINUTE, SECOND } from '@marketglass/core/time';
import { clockOf } from '@marketglass/gate/clock';
import type { CandleRoute } from '@marketglass/markets/candles/feed';
import { readCandles } from '@marketglass/markets/candles/pager';
import type { Candles } from '@marketglass/markets/model/candles';
import { api, INSTRUMENT_ROUTES } from './api.ts';
import type { BlinkX } from './blinkx.ts';
import { endpoints } from './endpoints.ts';
import type { Instrument } from './instrument-list.ts';
import { findInstrument } from './instruments.ts';
import { calendar, istMidnight, istText } from './market-hours.ts';

export const CANDLE_ROUTES = [...INSTRUMENT_ROUTES, endpoints.candles];

/** With the most days that one request may span. */
export const INTERVALS = [
  { ms: MINUTE, interval: 'minute', days: 30 },
  ...[3, 5, 10].map((minutes) => ({ ms: minutes * MINUTE, interval: `${minutes}minute`, days: 90 })),
  ...[15, 30].map((minutes) => ({ ms: minutes * MINUTE, interval: `${minutes}minute`, days: 180 })),
  { ms: 60 * MINUTE, interval: '60minute', days: 365 },
  { ms: DAY, interval: 'day', days: 2000 },
];

/** A daily bar may be stamped at the open and not at midnight. */
const atMidnight = ([time, ...rest]: Candle): Candle => [istMidnight(time), ...rest];

function routesOf(venue: BlinkX, { token }: Instrument, barMs: number): CandleRoute[] {
  return INTERVALS.filter(({ ms }) => ms === barMs).map(({ interval, days }) => ({
    pageBars: ((days - 1) * DAY) / barMs,
    async fetch({ start, end }) {
      // Which edges are included is unconfirmed, so both lie a second off any bar's open.
      const span = { from: istText(start - SECOND), to: istText(end - SECOND) };
      const answer = await venue.read(endpoints.candles, { token, interval, ...span, continuous: 0, oi: 0 });
      return { ...answer, data: barMs === DAY ? answer.data.candles.map(atMidnight) : answer.data.candles };
    },
  }));
}

export function candlesOf(venue: BlinkX): Candles<Instrument> {
  return {
    calendar,
    findMarket: (symbol) => findInstrument(venue, symbol),
    now: () => clockOf(venue.runtime, api.name).now(),
    async candles(instrument, range) {
      if (['CDS', 'MCX'].includes(instrument.exchange)) {
        throw invalidInput(
          `${instrument.exchange} keeps other hours. Candles are read for NSE, BSE, NFO and BFO only.`,
        );
      }
      // Not by token, which changes daily while the bars do not.
      const cacheKey = `${venue.client({ ...venue.keys(), access_token: '' }).cacheScope} ${instrument.token}`;
      const routes = (barMs: number) => routesOf(venue, instrument, barMs);
      const feed = { venue: 'BlinkX', cacheKey, barLengths: INTERVALS.map(({ ms }) => ms), routes, calendar };
      return readCandles(feed, range, venue.runtime);
    },
  };
}

import type { Candle } from '@marketglass/core/bars';
import { invalidInput } from '@marketglass/core/errors';
import { DAY, MINUTE, SECOND } from '@marketglass/core/time';
import type { CandleRoute } from '@marketglass/markets/candles/feed';
import { readCandles } from '@marketglass/markets/candles/pager';
import type { Candles } from '@marketglass/markets/model/candles';
import { INSTRUMENT_ROUTES } from './api.ts';
import type { BlinkxClient } from './client.ts';
import { endpoints } from './endpoints.ts';
import { findInstrument } from './instruments.ts';
import { calendar, formatIst, istMidnight } from './market-hours.ts';
import type { Instrument } from './markets.ts';
import { kindOfMarket, tariffOf } from './rules/charges.ts';

export const CANDLE_ROUTES = [...INSTRUMENT_ROUTES, endpoints.candles];

/** The bar sizes that BlinkX serves, each with the most days that one request may span. */
export const INTERVALS = [
  { ms: MINUTE, interval: 'minute', days: 30 },
  ...[3, 5, 10].map((minutes) => ({ ms: minutes * MINUTE, interval: `${minutes}minute`, days: 90 })),
  ...[15, 30].map((minutes) => ({ ms: minutes * MINUTE, interval: `${minutes}minute`, days: 180 })),
  { ms: 60 * MINUTE, interval: '60minute', days: 365 },
  { ms: DAY, interval: 'day', days: 2000 },
];

/** A daily bar may be stamped at the open and not at midnight. */
const atMidnight = ([time, ...rest]: Candle): Candle => [istMidnight(time), ...rest];

function routesOf(client: BlinkxClient, { token }: Instrument, barMs: number): CandleRoute[] {
  return INTERVALS.filter(({ ms }) => ms === barMs).map(({ interval, days }) => ({
    pageBars: ((days - 1) * DAY) / barMs,
    async fetch({ start, end }) {
      // Which edges are included is unconfirmed, so both lie a second off any bar's open.
      const span = { from: formatIst(start - SECOND), to: formatIst(end - SECOND) };
      const answer = await client.read(endpoints.candles, { token, interval, ...span, continuous: 0, oi: 0 });
      return { ...answer, data: barMs === DAY ? answer.data.candles.map(atMidnight) : answer.data.candles };
    },
  }));
}

export function candlesOf(client: BlinkxClient): Candles<Instrument> {
  return {
    calendar,
    async findMarket(symbol) {
      const instrument = await findInstrument(client, symbol);
      return { ...instrument, tariff: tariffOf(kindOfMarket(instrument.market), instrument.exchange) };
    },
    now: () => client.now(),
    async candles(instrument, range) {
      if (['CDS', 'MCX'].includes(instrument.exchange)) {
        throw invalidInput(
          `${instrument.exchange} keeps other hours. Candles are read for NSE, BSE, NFO and BFO only.`,
        );
      }
      const cacheKey = `${client.lastingCacheScope()} ${instrument.token}`;
      const routes = (barMs: number) => routesOf(client, instrument, barMs);
      const feed = { venue: 'BlinkX', cacheKey, barLengths: INTERVALS.map(({ ms }) => ms), routes, calendar };
      return readCandles(feed, range, client.runtime);
    },
  };
}

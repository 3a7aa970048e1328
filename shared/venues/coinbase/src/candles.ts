import type { Candle } from '@marketglass/core/bars';
import { DAY, HOUR, MINUTE, SECOND } from '@marketglass/core/time';
import type { CandleFeed } from '@marketglass/markets/candles/feed';
import { readCandles } from '@marketglass/markets/candles/pager';
import type { Candles } from '@marketglass/markets/model/candles';
import type { Market } from '@marketglass/markets/model/market';
import * as api from './api.ts';
import { findMarket, inBase } from './markets.ts';
import type { Session } from './session.ts';

const GRANULARITIES = new Map([
  [MINUTE, 'ONE_MINUTE'],
  [5 * MINUTE, 'FIVE_MINUTE'],
  [15 * MINUTE, 'FIFTEEN_MINUTE'],
  [30 * MINUTE, 'THIRTY_MINUTE'],
  [HOUR, 'ONE_HOUR'],
  [2 * HOUR, 'TWO_HOUR'],
  [6 * HOUR, 'SIX_HOUR'],
  [DAY, 'ONE_DAY'],
]);
const BARS_A_PAGE = 300;

function feedOf({ public: client }: Session, market: Market): CandleFeed {
  const { symbol, isTrading, expiresAt } = market;
  const withBaseVolume = ([time, open, high, low, close, volume]: Candle): Candle => [
    time,
    open,
    high,
    low,
    close,
    inBase(volume, market) ?? Number.NaN,
  ];
  return {
    venue: 'Coinbase',
    cacheKey: `${client.cacheScope} ${symbol}`,
    barLengths: [...GRANULARITIES.keys()],
    isTrading,
    delistedAt: expiresAt,
    routes: (barMs) => [
      {
        pageBars: BARS_A_PAGE,
        async fetch({ start, end }) {
          const answer = await client.read(api.candles, {
            product_id: symbol,
            granularity: GRANULARITIES.get(barMs),
            start: start / SECOND,
            end: end / SECOND - 1,
          });
          return { ...answer, data: answer.data.map(withBaseVolume) };
        },
      },
    ],
  };
}

/** There is no `fundingHistory`, because Coinbase publishes only the next rate. */
export function candlesOf(session: Session): Candles {
  return {
    findMarket: (symbol, kind) => findMarket(session, symbol, kind),
    now: () => session.public.clock.now(),
    candles: (market, range) => readCandles(feedOf(session, market), range, session.runtime),
  };
}

import type { Candle } from '@marketglass/core/bars';
import type { Answer } from '@marketglass/gate/client';
import type { TradingCalendar } from '../model/candles.ts';
import type { Market } from '../model/market.ts';

/** The bars that open at or after `start` and before `end`. Both are bar boundaries. */
interface PageWindow {
  start: number;
  end: number;
  bars: number;
  /** Whether the last of them is still forming, so that `end` lies in the future. */
  isLive: boolean;
}

/** One endpoint that serves bars of one length. */
export interface CandleRoute {
  /** The most bars that one request may ask for. */
  pageBars: number;
  /** How far back from now it has bars. Left out when it has them all. */
  reachMs?: number;
  /** One request. The rows may come in any order, repeat, stray outside the window or stop short of either end. */
  fetch(window: PageWindow): Promise<Answer<Candle[]>>;
}

/** All that the pager must know about one market's candles. */
export interface CandleFeed extends Pick<Market, 'isTrading' | 'delistedAt'> {
  /** The `name` of its API, as it reads in a message. */
  venue: string;
  /** Names this series in the cache. It holds the client's `cacheScope`, the market and the kind of price. */
  cacheKey: string;
  /** The bar lengths that the venue serves, up to a day. Other timeframes are built from them. */
  barLengths: readonly number[];
  /** The routes in order of preference. Bars that one lacks at either end of a window are asked of the next. */
  routes(barMs: number): CandleRoute[];
  calendar?: TradingCalendar | undefined;
  /** When the venue says that it listed the market. Bars absent before then are not gaps. */
  listedAt?: number | null;
  /** Whether the routes' volume is in the quote coin. It is kept as sent, and the base volume is estimated from it. */
  isVolumeInQuote?: boolean;
}

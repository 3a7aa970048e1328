import type { Candle } from '@marketglass/core/bars';
import type { Timeframe } from '@marketglass/core/timeframe';

export interface MarketStatus {
  /** Whether the venue has the market open for trading. Left out where it does not say. */
  isTrading?: boolean | undefined;
  /** When the venue closed the market for good, or will. */
  delistedAt?: number | null | undefined;
}

export interface CandleMarket extends MarketStatus {
  /** The venue's own spelling. */
  symbol: string;
  /** `spot`, `perpetual`, `future`, `equity`... */
  market: string;
  /** A fraction a side, where the venue publishes it. */
  takerFee?: number | null;
}

export interface CandleRange {
  timeframe: Timeframe;
  /** Bars that open at or after `start` and before `end`, in epoch milliseconds. */
  start: number;
  end: number;
  /** Told after each venue page how many of the bars asked for are at hand. */
  onProgress?: ((bars: number, of: number) => void) | undefined;
  /** Replaces the usual cap on venue requests, for a caller with more or less time. */
  maxRequests?: number;
}

/** Bars that should exist and that the venue does not have. `end` is exclusive. */
export interface Gap {
  start: number;
  end: number;
  bars: number;
}

export interface CandleSeries {
  /** Closed bars only, oldest first, each open time once. */
  candles: Candle[];
  /** The bar that has not closed, when the range reaches it. */
  forming: Candle | null;
  gaps: Gap[];
  /** When the market stopped trading, if that cut the range short. */
  endsAt?: number;
  /** What was worked out and not read from the venue, by the name of the column. */
  assumptions?: Record<string, string>;
  asOf: number;
  complete: boolean;
  warnings: string[];
}

export interface FundingHistory {
  /** Oldest first. A rate is the fraction of a long position's value that it pays. */
  payments: { time: number; rate: number }[];
  /** The earliest time that the venue's history covers, when that is later than the start asked for. */
  reachesBackTo: number | null;
}

/** For a market that closes, or whose days do not start at 00:00 UTC. */
export interface TradingCalendar {
  /** How far the bars' opens are shifted from UTC boundaries: -330 minutes for days that start at midnight IST. */
  offsetMs(timeframe: Timeframe): number;
  /** Whether the market trades at any moment from `start` to before `end`. Where it does not, no bar is a gap. */
  tradesIn(start: number, end: number): boolean;
  /** For a calendar that does not know its holidays. */
  looksLikeHoliday?(gap: Gap): boolean;
}

export interface Candles<Market extends CandleMarket = CandleMarket> {
  /** Left out for a market that never closes. */
  calendar?: TradingCalendar;
  /** From any usual spelling. A symbol that could mean several markets means spot, unless `kind` says otherwise. */
  findMarket(symbol: string, kind?: 'spot' | 'futures'): Promise<Market>;
  /** The time by the venue's clock. Ask after `findMarket`, whose market list has shown that clock. */
  now(): number;
  candles(market: Market, range: CandleRange): Promise<CandleSeries>;
  /** For perpetuals. */
  fundingHistory?(market: Market, start: number, end: number): Promise<FundingHistory>;
}

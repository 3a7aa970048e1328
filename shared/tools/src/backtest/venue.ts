import type { Route } from '@marketglass/core/route';
import type { Candles } from '@marketglass/markets/model/candles';

/** What a server says about itself to mount the backtest tools. */
export interface BacktestVenue<Venue> {
  routes: readonly Route[];
  /** What `exchange` may name. The first is the default. */
  exchanges: readonly [string, ...string[]];
  candles(venue: Venue, exchange: string): Candles;
  /** A market that the simulated venue lists, for the examples. */
  exampleSymbol: string;
  defaultTimeframe: string;
  /** The zone of a time that names none, and of calendar months, in minutes east of UTC. */
  zoneMinutes: number;
  wholeShares: boolean;
}

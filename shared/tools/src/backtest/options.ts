import { invalidInput } from '@marketglass/core/errors';
import type { Route } from '@marketglass/core/route';
import type { Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import type { CandleSource } from '@marketglass/markets/capabilities';
import type { Candles } from '@marketglass/markets/model/candles';
import type { Venue } from '@marketglass/markets/venue';

export type CandleVenues = readonly [Venue<CandleSource>, ...Venue<CandleSource>[]];

/** What a server says about itself to mount the backtest tools. */
export interface BacktestSettings {
  /** Goes before each tool's name. */
  namePrefix?: string;
  /** A market that the simulated venue lists, for the examples. */
  exampleSymbol: string;
  defaultTimeframe: string;
  /** The zone of a time that names none, and of calendar months, in minutes east of UTC. */
  zoneMinutes: number;
  /** That zone's IANA name, where it is not UTC. */
  timezone?: string;
  wholeShares: boolean;
}

export interface BacktestOptions extends BacktestSettings {
  /** The venues that `exchange` may name. The first is the default. */
  exchanges: readonly string[];
  /** Their routes for candles. */
  routes: readonly Route[];
  loadVenues(): Promise<CandleVenues>;
}

/** The candles of the venue that `exchange` names, read through its default account. */
export function candlesFrom(venues: CandleVenues, exchange: string, runtime: Runtime): Candles {
  const venue = venues.find(({ id }) => id === exchange.trim().toLowerCase());
  if (venue) return venue.accounts(runtime).get().candles;
  const ids = venues.map(({ id }) => id).join(', ');
  const advice = venues.length > 1 ? `Use one of ${ids}, or pass candles from anywhere as ohlcv_json.` : `Use ${ids}.`;
  throw invalidInput(`Candles cannot be fetched from ${quote(exchange, 40)}. ${advice}`);
}

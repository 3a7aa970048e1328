import type { Exchange } from './ccxt.ts';

export type Offer =
  'markets' | 'tickers' | 'orderBook' | 'trades' | 'candles' | 'fundingRates' | 'fundingHistory' | 'openInterest';

/** One entry of the generated allow-list. */
export interface ListedExchange {
  name: string;
  offers: readonly Offer[];
  /** The paths that may be read with a GET, by origin. */
  routes: Readonly<Record<string, readonly string[]>>;
}

export interface ExchangeSpec extends ListedExchange {
  /** ccxt's id. */
  id: string;
  loadClass(): Promise<new (config: object) => Exchange>;
}

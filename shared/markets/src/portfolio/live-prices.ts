import { CodedError } from '@marketglass/core/errors';
import type { Listing } from '../listing.ts';
import type { Market } from '../model/market.ts';
import type { Ticker } from '../model/market-data.ts';
import { Conversions, type PriceMarket } from './conversions.ts';
import { type Inquiry, itemsOf, shortfallOf } from './inquiry.ts';
import { indexMarkets } from './market-index.ts';
import type { Member } from './members.ts';

/** A perpetual stands in for a missing spot market, and its index is the nearest thing to the spot price. */
function priceIn({ market, last, indexPrice, markPrice }: Ticker): number | undefined {
  const prices = market === 'spot' ? [last] : [indexPrice, markPrice, last];
  return prices.find((price): price is number => typeof price === 'number' && price > 0);
}

export interface VenuePrices {
  source: Member;
  markets: Market[];
  tickers: Ticker[];
  failure: CodedError | undefined;
  hasEveryMarket: boolean;
  /** Says which of them are missing, and why. */
  warning: string | undefined;
}

/** Without its market, a position has no base or quote and a ticker gives no price. */
function warningOf(markets: Listing<Market> | CodedError, tickers: Listing<Ticker> | CodedError): string | undefined {
  const [ofMarkets, ofTickers] = [markets, tickers].map(shortfallOf);
  if (ofMarkets) return `Its markets, which give base, quote and prices, could not be read ${ofMarkets}`;
  return ofTickers && `Its prices could not be read ${ofTickers}`;
}

/** A venue's markets and tickers. What cannot be read is left empty, since another venue may have the price. */
export async function readPrices(inquiry: Inquiry, source: Member, stage?: 'prices'): Promise<VenuePrices> {
  const [markets, tickers] = await Promise.all([
    inquiry.attempt(() => source.open().markets(), stage),
    inquiry.attempt(() => source.open().tickers({}), stage),
  ]);
  const failure = [markets, tickers].find((outcome) => outcome instanceof CodedError);
  return {
    source,
    markets: itemsOf(markets),
    tickers: itemsOf(tickers),
    failure,
    hasEveryMarket: shortfallOf(markets) === undefined,
    warning: warningOf(markets, tickers),
  };
}

/** What assets are worth now, in one currency. */
export class LivePrices {
  readonly conversions: Conversions;
  readonly #prices = new Map<Market, number>();

  constructor(currency: string) {
    this.conversions = new Conversions(currency);
  }

  add({ source, markets, tickers, hasEveryMarket, warning }: VenuePrices): void {
    const marketOf = indexMarkets(markets);
    for (const ticker of tickers) {
      const listed = marketOf(ticker);
      const price = priceIn(ticker);
      if (listed?.market === ticker.market && price !== undefined) this.#prices.set(listed, price);
    }
    this.conversions.addMarkets(source, markets);
    if (!hasEveryMarket) this.conversions.noteUnread();
    else if (warning) this.conversions.noteUnread(markets.filter((listed) => !this.#prices.has(listed)));
  }

  has(asset: string, owner: Member): boolean {
    return this.#stepsFrom(asset, owner) !== undefined;
  }

  /** The value of one unit, or null if no market gives one. */
  rate(asset: string, owner: Member): number | null {
    const steps = this.#stepsFrom(asset, owner);
    const priceOf = ({ listed }: PriceMarket) => this.#prices.get(listed) ?? Number.NaN;
    return steps ? this.conversions.rateOf(steps, owner, priceOf) : null;
  }

  #stepsFrom(asset: string, owner: Member) {
    return this.conversions.find(asset, owner, ({ listed }) => this.#prices.has(listed));
  }
}

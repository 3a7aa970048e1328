import { divide, multiply } from '@marketglass/core/decimal';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Market } from '../model/market.ts';
import type { Inquiry } from './inquiry.ts';
import type { Member } from './members.ts';

const STABLECOINS = new Set(
  'USDT USDC FDUSD TUSD BUSD BFUSD DAI PYUSD RLUSD USD1 USDD USDE USDG USDH USDP USDS USDT0'.split(' '),
);

export const isDollar = (asset: string) => asset === 'USD' || STABLECOINS.has(asset);

/** The assets that a conversion may pass through. */
const BRIDGES = ['USDT', 'USDC', 'USD', 'BTC', 'ETH', 'EUR'];

/**
 * The conversion whose steps cost least is used. A step between two dollars costs far less than any other, so a coin is
 * priced on its own venue even where only another venue has USDT/USD, and USDT is never priced by way of BTC.
 */
const COSTS = { dollarMarket: 1, coinMarket: 100, perpetualFactor: 3, otherVenueFactor: 5 };

/** The coins that count as 1 USD when no market says otherwise. USDC costs more, so that USDC/USDT is preferred. */
const PAR_COSTS = new Map([
  ['USDT', 20],
  ['USDC', 30],
]);

/** A market on the venue of `source`. */
export interface PriceMarket {
  source: Member;
  listed: Market;
}

/** A step with no market is one at par. */
export interface Step {
  from: string;
  to: string;
  cost: number;
  market?: PriceMarket;
  /** Whether `from` is the market's quote. */
  isInverted?: boolean;
  /** How many coins the market's price is for. */
  lotSize?: number;
}

const pairKey = (from: string, to: string) => `${from} ${to}`;

function parStep(from: string, to: string): Step[] {
  const cost = from === 'USD' ? PAR_COSTS.get(to) : to === 'USD' ? PAR_COSTS.get(from) : undefined;
  return cost === undefined ? [] : [{ from, to, cost }];
}

function pathsBetween(from: string, to: string): string[][] {
  const bridges = BRIDGES.filter((bridge) => bridge !== from && bridge !== to);
  const twoBridges = bridges.flatMap((first) => bridges.filter((next) => next !== first).map((next) => [first, next]));
  return [[], ...bridges.map((bridge) => [bridge]), ...twoBridges].map((middle) => [...middle, to]);
}

const cheapest = <Option extends { cost: number }>(options: Option[]) => options.sort((a, b) => a.cost - b.cost)[0];

/** Finds the markets that turn an asset into one currency, and remembers those that a reader should know about. */
export class Conversions {
  readonly currency: string;
  readonly #marketsByPair = new Map<string, { market: PriceMarket; lotSize: number }[]>();
  readonly #assets = new Set(['USD', ...PAR_COSTS.keys()]);
  readonly #notes = new Map<string, Set<string>>();
  readonly #coinsAtPar = new Map<Member, Set<string>>();
  #isParInDoubt = false;

  constructor(currency: string) {
    this.currency = currency;
  }

  /** Dated futures and options are left out, since their prices are not the coin's. So are closed markets. */
  addMarkets(source: Member, markets: readonly Market[]): void {
    for (const listed of markets) {
      if (!['spot', 'perpetual'].includes(listed.market) || listed.isTrading === false) continue;
      for (const { asset, size } of [{ asset: listed.base, size: 1 }, ...(listed.lot ? [listed.lot] : [])]) {
        const key = pairKey(asset, listed.quote);
        const known = this.#marketsByPair.get(key) ?? [];
        this.#marketsByPair.set(key, [...known, { market: { source, listed }, lotSize: size }]);
        this.#assets.add(asset).add(listed.quote);
      }
    }
  }

  /** Notes that these markets' prices could not be read. With none given, it is a list of markets that could not. */
  noteUnread(markets?: readonly Market[]): void {
    this.#isParInDoubt ||= markets?.some(({ base, quote }) => isDollar(base) && isDollar(quote)) ?? true;
  }

  /** Par is right where no market prices a stablecoin. Where one may do so and was not read, it is only a guess. */
  reportGuesses(inquiry: Inquiry, owner: Member): void {
    const coins = this.#isParInDoubt && this.#coinsAtPar.get(owner);
    if (!coins) return;
    const guess = `The totals take ${[...coins].sort().join(' and ')} as 1 USD while some prices cannot be read`;
    inquiry.addGap(owner.name, `${guess}, so they may be off.`);
  }

  get knowsCurrency(): boolean {
    return this.#assets.has(this.currency);
  }

  /** `failure` is why a venue's prices could not be read, which may be why the currency is not known. */
  requireCurrency(failure: CodedError | undefined): void {
    if (this.knowsCurrency) return;
    const problem = `No market on your exchanges prices ${quote(this.currency, 20)}.`;
    if (failure) throw new CodedError(failure.code, `${problem} ${failure.message}`, failure);
    throw invalidInput(`${problem} Give a currency such as USD, USDT or BTC.`);
  }

  /** The steps from an asset of `owner` to the currency, through markets that `isUsable` accepts. */
  find(asset: string, owner: Member, isUsable: (market: PriceMarket) => boolean): Step[] | undefined {
    if (asset === this.currency) return [];
    const options = pathsBetween(asset, this.currency).flatMap((path) => {
      const steps = path.map((to, index) => this.#bestStep(path[index - 1] ?? asset, to, owner, isUsable));
      if (!steps.every((step) => step !== undefined)) return [];
      return [{ steps, cost: steps.reduce((total, { cost }) => total + cost, 0) }];
    });
    return cheapest(options)?.steps;
  }

  /** What one unit is worth at the end of the steps, by the prices that `priceOf` gives. */
  rateOf(steps: Step[], owner: Member, priceOf: (market: PriceMarket) => number): number {
    const factors = steps.map((step) => {
      this.#note(step, owner);
      const { market, isInverted, lotSize = 1 } = step;
      if (!market) return 1;
      return (isInverted ? divide(lotSize, priceOf(market)) : divide(priceOf(market), lotSize)) ?? Number.NaN;
    });
    return multiply(...factors);
  }

  /** How each stablecoin was priced, and each coin that took another venue's price. */
  get pricing(): Record<string, string> {
    return Object.fromEntries([...this.#notes].map(([asset, notes]) => [asset, [...notes].sort().join('; ')]));
  }

  #note({ from, to, market }: Step, owner: Member): void {
    const stablecoin = [from, ...(from === 'USD' ? [to] : [])].find((asset) => STABLECOINS.has(asset));
    if (!stablecoin && market?.source.venue === owner.venue) return;
    const asset = stablecoin ?? from;
    if (!market) this.#coinsAtPar.set(owner, (this.#coinsAtPar.get(owner) ?? new Set<string>()).add(asset));
    const note = market ? `${market.listed.symbol} on ${market.source.venue.name}` : 'taken as 1 USD';
    this.#notes.set(asset, (this.#notes.get(asset) ?? new Set<string>()).add(note));
  }

  #bestStep(from: string, to: string, owner: Member, isUsable: (market: PriceMarket) => boolean): Step | undefined {
    const stepsOn = (key: string, isInverted: boolean) =>
      (this.#marketsByPair.get(key) ?? [])
        .filter(({ market }) => isUsable(market))
        .map(({ market, lotSize }): Step => {
          const cost =
            (isDollar(from) && isDollar(to) ? COSTS.dollarMarket : COSTS.coinMarket) *
            (market.listed.market === 'spot' ? 1 : COSTS.perpetualFactor) *
            (market.source.venue === owner.venue ? 1 : COSTS.otherVenueFactor);
          return { from, to, cost, market, isInverted, lotSize };
        });
    return cheapest([...stepsOn(pairKey(from, to), false), ...stepsOn(pairKey(to, from), true), ...parStep(from, to)]);
  }
}

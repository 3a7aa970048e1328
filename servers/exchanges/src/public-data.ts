import { CodedError, invalidInput } from '@marketglass/core/errors';
import { normalizeName, suggest } from '@marketglass/core/names';
import type { Route } from '@marketglass/core/route';
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { Settings } from '@marketglass/core/settings';
import type { Capabilities } from '@marketglass/markets/capabilities';
import type { Venue } from '@marketglass/markets/venue';
import { type Offer, publicExchanges, publicVenue } from '@marketglass/venue-ccxt';
import { withFundingHistory } from './funding-history.ts';
import { ACCOUNT_VENUES } from './venues.ts';

/** What an exchange may offer, each with the name that users see. */
export const OFFER_NAMES: Record<Offer, string> = {
  markets: 'markets',
  tickers: 'tickers',
  orderBook: 'order_book',
  trades: 'trades',
  candles: 'candles',
  fundingRates: 'funding_rates',
  fundingHistory: 'funding_history',
  openInterest: 'open_interest',
};

/** A venue that has the offer, and the market list that every offer needs. */
export type Source<Name extends Offer> = Venue<Pick<Capabilities, Name | 'markets'>>;

export interface Exchange {
  id: string;
  name: string;
  hasAccounts: boolean;
  /** Where each offer is read: from the exchange's own package if that has it, and else through ccxt. */
  sources: Map<Offer, Venue>;
}

/** The same server with only its base URLs set, so that no account's test network is read. */
const withoutAccounts = perRuntime((runtime): Runtime => {
  const { settings } = runtime;
  const addresses = settings.names().filter((name) => name.endsWith('_BASE_URL'));
  return {
    ...runtime,
    settings: new Settings(Object.fromEntries(addresses.map((name) => [name, settings.text(name)]))),
  };
});

/** Public data is the live exchange's, and the same for every account. */
function livePublicView(venue: Venue): Venue {
  return {
    ...venue,
    hasSeveralAccounts: false,
    accounts: (runtime) => venue.accounts(venue.accounts(runtime).get().testnet ? withoutAccounts(runtime) : runtime),
  };
}

function exchangeOf(id: string): Exchange {
  const packaged = ACCOUNT_VENUES.find((venue) => venue.id === id);
  const own = packaged && withFundingHistory(livePublicView(packaged));
  const listed = publicExchanges.find((exchange) => exchange.id === id);
  const throughCcxt = listed && publicVenue(id, packaged);
  const sources = new Map<Offer, Venue>();
  for (const offer of Object.keys(OFFER_NAMES) as Offer[]) {
    if (own && offer in own.routes) sources.set(offer, own);
    else if (throughCcxt && listed.offers.includes(offer)) sources.set(offer, throughCcxt);
  }
  return { id, name: packaged?.name ?? listed?.name ?? id, hasAccounts: packaged !== undefined, sources };
}

/** Those with accounts come first. Making the list loads nothing of ccxt. */
export const EXCHANGES = [...new Set([...ACCOUNT_VENUES, ...publicExchanges].map(({ id }) => id))].map(exchangeOf);

/** Finds an exchange by its id or its name. */
export function findExchange(given: string): Exchange {
  const found =
    EXCHANGES.find(({ id }) => id === normalizeName(given)) ??
    EXCHANGES.find(({ name }) => normalizeName(name) === normalizeName(given));
  if (found) return found;
  const ids = EXCHANGES.map(({ id }) => id);
  throw new CodedError('not_found', `There is no exchange ${quote(given, 40)}. ${suggest(given, ids)}`);
}

export function sourceOf<Name extends Offer>({ name, sources }: Exchange, offer: Name): Source<Name> {
  const source = sources.get(offer);
  if (source) return source as Source<Name>;
  const offers = [...sources.keys()].map((offered) => OFFER_NAMES[offered]).join(', ');
  throw invalidInput(`${OFFER_NAMES[offer]} cannot be read from ${name}. It offers ${offers}.`);
}

export function sourcesOf<Name extends Offer>(offer: Name): Source<Name>[] {
  return EXCHANGES.filter(({ sources }) => sources.has(offer)).map((exchange) => sourceOf(exchange, offer));
}

export function routesOf(offer: Offer): Route[] {
  return sourcesOf(offer).flatMap(({ routes }) => [...routes[offer], ...routes.markets]);
}

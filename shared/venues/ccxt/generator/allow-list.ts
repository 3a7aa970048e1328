import ccxt, { type Exchange } from 'ccxt';
import { NEEDS_CURRENCIES, UNITS } from '../src/quirks.ts';
import type { ExchangeSpec, Offer } from '../src/spec.ts';
import { publicAddressOf, reachableMethods } from './walk.ts';

type ExchangeClass = new (config: object) => Exchange;

/** Exchanges of ccxt that are never offered, by the reason. */
const LEFT_OUT: Record<string, string[]> = {
  'Read by their own packages': ['bitget', 'btse'],
  'Need a key for their markets': ['alpaca', 'mudrex'],
  'Read only by POST': ['cex', 'derive', 'grvt'],
  'Load a page of their web site with the markets': ['btcbox', 'gemini'],
};

/** An exchange offers a capability if ccxt has any of its methods. */
const METHODS: Record<Offer, string[]> = {
  markets: ['fetchMarkets'],
  tickers: ['fetchTicker', 'fetchTickers'],
  orderBook: ['fetchOrderBook'],
  trades: ['fetchTrades'],
  candles: ['fetchOHLCV'],
  fundingRates: ['fetchFundingRate', 'fetchFundingRates'],
  fundingHistory: ['fetchFundingRateHistory'],
  openInterest: ['fetchOpenInterest', 'fetchMarkPrice'],
};

/** What ccxt claims but cannot give here. */
const WITHHELD: Record<string, Offer[]> = {
  // Their histories are hourly samples of an eight-hour rate, which a backtest would charge eight times over.
  coinbaseinternational: ['fundingHistory'],
  deribit: ['fundingHistory'],
  // Their histories are samples of a rate too.
  bitfinex: ['fundingHistory'],
  bullish: ['fundingHistory'],
  paradex: ['fundingHistory'],
  // These need a key.
  coinspot: ['orderBook', 'trades'],
  luno: ['candles'],
  modetrade: ['orderBook', 'candles'],
  woofipro: ['orderBook', 'candles'],
  // Its candles are read by POST.
  nado: ['candles'],
  // Its trades can be read only from a known trade's id.
  p2b: ['trades'],
};

/** ccxt's methods can reach these, but only for options, margin, an account or an older API, which we never read. */
const UNUSED_ROUTES = [
  /\/\/[ep]api\.binance\.com|\/sapi\/v1\/(margin|equity|capital)\//,
  /\/options?[/-]/,
  /\/\/api\.coinbase\.com\/v2\/prices\//,
  /\/(accountsByL1Address|nextNonce|positions)$/,
];

export const classOf = (id: string) => Reflect.get(ccxt, id) as ExchangeClass;

/** A class that extends another exchange's is a regional site or a product line, with no recordings of its own. */
const isVariant = (id: string) => ccxt.exchanges.some((other) => classOf(id).prototype instanceof classOf(other));

function offersOf(exchange: Exchange): Offer[] {
  const has = (offer: Offer) =>
    offer === 'openInterest'
      ? UNITS[exchange.id]?.openInterest
      : offer === 'markets' || METHODS[offer].some((name) => exchange.has[name]);
  return (Object.keys(METHODS) as Offer[]).filter((offer) => has(offer) && !WITHHELD[exchange.id]?.includes(offer));
}

/** The source of every method of ccxt that the offers can run. */
export function sourcesOf(exchange: Exchange, offers: readonly Offer[]): Map<string, string> {
  const roots = offers
    .flatMap((offer) => METHODS[offer])
    .filter((name) => name === 'fetchMarkets' || exchange.has[name]);
  const currencies = NEEDS_CURRENCIES.includes(exchange.id) ? ['fetchCurrencies'] : [];
  return reachableMethods(exchange, [...roots, ...currencies], ['loadMarkets']);
}

export function specOf(id: string): ExchangeSpec {
  const exchange = new (classOf(id))({});
  const offers = offersOf(exchange);
  const addresses = [...sourcesOf(exchange, offers).keys()]
    .flatMap((name) => publicAddressOf(exchange, name) ?? [])
    .filter(({ origin, path }) => !UNUSED_ROUTES.some((unused) => unused.test(origin + path)));
  const pathsOn = (wanted: string) =>
    [...new Set(addresses.filter(({ origin }) => origin === wanted).map(({ path }) => path))].sort();
  const origins = id === 'hyperliquid' ? ['https://api.hyperliquid.xyz'] : addresses.map(({ origin }) => origin).sort();
  const routes = Object.fromEntries(origins.map((origin) => [origin, pathsOn(origin)]));
  return { id, name: String(exchange.name), offers, routes, loadClass: async () => classOf(id) };
}

export const candidateIds = () =>
  ccxt.exchanges.filter((id) => !isVariant(id) && !Object.values(LEFT_OUT).flat().includes(id));

import { countBy, groupBy, isRecord, uniqueBy } from '@marketglass/core/collections';
import { loadMarketList } from '@marketglass/gate/kept-replies';
import { isUneven } from '@marketglass/gate/rows';
import type { Listing } from '@marketglass/markets/listing';
import { stepInBase } from '@marketglass/markets/lots';
import type { Market, MarketKind } from '@marketglass/markets/model/market';
import type { Exchange, MarketInterface } from './ccxt.ts';
import { hasSkippedMarket, misreadMarkets } from './faulty-markets.ts';
import { NEEDS_CURRENCIES } from './quirks.ts';
import { finiteOrNull, listingOf, positiveOrNull, withGaps } from './rows.ts';
import type { Session } from './session.ts';

export interface CcxtMarket extends Market {
  /** The symbol that ccxt's methods take. */
  unified: string;
  isInverse: boolean;
}

const MARKET_TYPES: Record<string, string> = { spot: 'spot', swap: 'perpetual', future: 'future' };
/** ccxt's precision mode in which a market's `precision` holds steps, and not counts of digits. */
const TICK_SIZE = 4;
const LOT = /^(?<size>10{3,})(?<asset>[A-Z]+)$/;

export const kindOf = ({ market }: Market): MarketKind => (market === 'spot' ? 'spot' : 'futures');

/** Some exchanges know a market by a number, which would tell a reader nothing. */
function ownSymbol(listed: MarketInterface): string {
  const id = String(listed.id);
  if (/[a-z]/i.test(id)) return id;
  const coinName: unknown = listed.swap && Reflect.get(listed, 'baseName');
  return typeof coinName === 'string' ? coinName : String(listed.symbol);
}

function stepsOf({ precision, spot, inverse, contractSize }: MarketInterface) {
  const unit = spot ? 1 : inverse ? null : positiveOrNull(contractSize);
  return {
    priceStep: positiveOrNull(precision?.price),
    quantityStep: stepInBase(positiveOrNull(precision?.amount), unit),
  };
}

function toMarket(listed: MarketInterface, hasSteps: boolean): CcxtMarket | undefined {
  const { symbol: unified, base, quote } = listed;
  const market = MARKET_TYPES[String(listed.type)];
  if (!market || !unified || !base || !quote || listed.id === undefined) return undefined;
  const { size, asset } = LOT.exec(base)?.groups ?? {};
  const isSpot = market === 'spot';
  return {
    symbol: ownSymbol(listed),
    id: isSpot ? undefined : unified.toUpperCase(),
    unified,
    market,
    base,
    quote,
    ...(asset && !isSpot && { lot: { asset, size: Number(size) } }),
    settle: isSpot ? null : (listed.settle ?? null),
    contractSize: isSpot ? 1 : positiveOrNull(listed.contractSize),
    ...(hasSteps && stepsOf(listed)),
    isInverse: !isSpot && listed.inverse === true,
    listedAt: positiveOrNull(listed.created),
    expiresAt: market === 'future' ? finiteOrNull(listed.expiry) : null,
    isTrading: listed.active ?? undefined,
  };
}

/** Where two markets of one kind have the same symbol on the exchange, both go by ccxt's. */
function withDistinctSymbols(markets: CcxtMarket[]): CcxtMarket[] {
  const keyOf = (market: CcxtMarket) => `${kindOf(market)} ${market.symbol.toUpperCase()}`;
  const counts = countBy(markets, keyOf);
  return markets.map((market) => (counts[keyOf(market)] === 1 ? market : { ...market, symbol: market.unified }));
}

const holdsRows = (body: unknown) =>
  Array.isArray(body) || (isRecord(body) && Object.values(body).some((value) => value && typeof value === 'object'));

/** ccxt gives some exchanges' options, indexes and spreads the type of a future. A market with no type is faulty. */
const isPlain = (listed: MarketInterface) =>
  (!listed.type || listed.type in MARKET_TYPES) && !listed.option && !Reflect.get(listed, 'index');

async function fetchMarkets(exchange: Exchange) {
  const currencies = NEEDS_CURRENCIES.includes(exchange.id) ? await exchange.fetchCurrencies() : undefined;
  // This is how ccxt's own loadMarkets hands the currencies to fetchMarkets.
  exchange.options.cachedCurrencies = currencies;
  const markets = await exchange.fetchMarkets();
  return {
    currencies,
    hasSteps: exchange.precisionMode === TICK_SIZE,
    markets: markets.filter((listed) => listed !== undefined),
  };
}

/** Exchanges differ in the terms that they state, but each states the same ones for all markets of a kind. */
function hasUnevenTerms(markets: CcxtMarket[]): boolean {
  const kinds = groupBy(markets, ({ market, isInverse }) => `${market} ${isInverse}`);
  return [...kinds.values()].some((kind) =>
    isUneven(kind, 'priceStep', 'quantityStep', 'contractSize', 'expiresAt', 'isTrading'),
  );
}

async function loadMarkets(session: Session): Promise<Listing<CcxtMarket> & { isFlawed?: true }> {
  const outcome = await session.run(fetchMarkets);
  const { currencies, markets, hasSteps } = outcome.data;
  // One bad reply among several would otherwise just shorten the list.
  if (!outcome.bodies.every(holdsRows)) throw session.badReply('sent a market list with no rows in it');
  const misread = misreadMarkets(markets);
  const listing = listingOf(
    session,
    'markets',
    { ...outcome, data: markets.filter(isPlain) },
    (listed) => (misread.has(listed) ? undefined : toMarket(listed, hasSteps)),
    ({ id }) => id,
  );
  if (listing.items.length === 0) throw session.badReply('listed no markets');
  const sound = markets.filter((listed) => !misread.has(listed));
  await session.run(async (exchange) => exchange.setMarkets(sound, currencies));
  // ccxt keeps the last market of each of its symbols, so no other can be read.
  const items = uniqueBy(listing.items, ({ unified }) => unified);
  const hidden = uniqueBy(listing.items, ({ unified, symbol }) => `${unified} ${symbol}`).length - items.length;
  const ids = markets.map(({ id }) => id);
  const gaps = [
    hidden > 0 && `${hidden} of ${session.name}'s markets are left out, since ccxt gives them the symbol of another.`,
    hasSkippedMarket(outcome.bodies, ids) && `${session.name}'s market list has rows that could not be read.`,
  ];
  const read = withGaps({ ...listing, items: withDistinctSymbols(items) }, gaps);
  return hasUnevenTerms(items) ? { ...read, isFlawed: true } : read;
}

const sessionKeys = new WeakMap<Session, string>();

/** The spot and futures markets. Every other read follows this one, which also hands the list to ccxt. */
export function readMarkets(session: Session): Promise<Listing<CcxtMarket>> {
  // The key in memory is the session's own, since a list that another session loaded was not given to this one's client.
  const key = sessionKeys.get(session) ?? crypto.randomUUID();
  sessionKeys.set(session, key);
  return loadMarketList(session.runtime, `${session.cacheScope} markets`, () => loadMarkets(session), key);
}

import { gather, type Listing, wholeListing, withGap } from '@marketglass/markets/listing';
import { stepOfDecimals } from '@marketglass/markets/lots';
import type { Market, MarketKind } from '@marketglass/markets/model/market';
import type { OrderFilter } from '@marketglass/markets/model/order';
import { readSpelling } from '@marketglass/markets/spelling';
import { findListed, matchEveryMarket, unknownMarket } from '@marketglass/markets/symbols';
import { dexes, perpetuals, spot, VENUE } from '../api.ts';
import type { InfoClient } from '../client.ts';
import { readAssetNames, readCollateral } from './assets.ts';
import { dexOf, dexParams, kindOf, lotOf, MAIN_DEX } from './names.ts';

/** From Hyperliquid's fee schedule, for an account with no discount. Builders set their own dexes' fees. */
const TAKER_FEES = { spot: 0.0007, mainDex: 0.00045 };

export async function readSpotMarkets(client: InfoClient): Promise<Listing<Market>> {
  const { data, asOf } = await client.readTerms(spot);
  const tokenAt = new Map(data.tokens.map(({ index, name }) => [index, name]));
  const decimalsAt = new Map(data.tokens.map(({ index, szDecimals }) => [index, szDecimals]));
  const assetOf = await readAssetNames(client, [...tokenAt.values()]);
  const items = data.universe.flatMap(({ name, tokens }): Market[] => {
    const [base, quote] = tokens.map((index) => tokenAt.get(index));
    if (!base || !quote) return [];
    const coins = { base: assetOf(base), baseInSymbol: base, quote: assetOf(quote), settle: null };
    const sizes = { contractSize: 1, quantityStep: stepOfDecimals(decimalsAt.get(tokens[0]) ?? null) };
    return [{ symbol: name, market: 'spot', ...coins, ...sizes, listedAt: null, takerFee: TAKER_FEES.spot }];
  });
  const unnamed = data.universe.length - items.length;
  const listing = wholeListing(items, asOf);
  return unnamed > 0
    ? withGap(listing, `${unnamed} spot pairs are missing: ${VENUE} lists no tokens for them.`)
    : listing;
}

/** A builder's market keeps its dex in its base, since the builder alone decides what a ticker such as GAS follows. */
async function readPerpetuals(client: InfoClient, dex: string): Promise<Listing<Market>> {
  const { data, asOf } = await client.readTerms(perpetuals, dexParams(dex));
  const collateral = await readCollateral(client, dex);
  const items = data.universe.map(
    ({ name, szDecimals, isDelisted }): Market => ({
      symbol: name,
      market: 'perpetual',
      base: name,
      lot: lotOf(name),
      quote: collateral,
      settle: collateral,
      contractSize: 1,
      // There is no fixed tick: a price has at most five significant digits.
      quantityStep: stepOfDecimals(szDecimals),
      listedAt: null,
      isTrading: !isDelisted,
      takerFee: dex === MAIN_DEX ? TAKER_FEES.mainDex : undefined,
    }),
  );
  return wholeListing(items, asOf);
}

/** Reads the dexes in `only`, or else all. The main one still answers if the builders' cannot be listed. */
export function gatherDexes<Item>(
  client: InfoClient,
  subject: string,
  load: (dex: string) => Promise<Listing<Item>>,
  only?: readonly string[],
): Promise<Listing<Item>> {
  const partOf = (dex: string) => ({ name: `The ${subject} of the ${dex || 'main'} dex`, load: () => load(dex) });
  if (only) return gather(only.map(partOf));
  const loadBuilders = async () => gather((await client.read(dexes)).data.map(partOf));
  return gather([partOf(MAIN_DEX), { name: `The ${subject} of builders' dexes`, load: loadBuilders }]);
}

export function listMarkets(client: InfoClient, kind?: MarketKind): Promise<Listing<Market>> {
  const parts = {
    spot: { name: 'Spot markets', load: () => readSpotMarkets(client) },
    futures: { name: 'Perpetuals', load: () => gatherDexes(client, 'markets', (dex) => readPerpetuals(client, dex)) },
  };
  return gather(kind ? [parts[kind]] : Object.values(parts));
}

/** The lists that a spelling could be in. Each dex costs a request, so only the one that it names is read. */
function listsFor(client: InfoClient, symbol: string) {
  return {
    venue: VENUE,
    spot: async () => (await readSpotMarkets(client)).items,
    async futures() {
      const prefix = dexOf(readSpelling(VENUE, symbol).whole);
      const builders = prefix ? (await client.read(dexes)).data : [];
      const dex = builders.find((name) => name.toUpperCase() === prefix) ?? MAIN_DEX;
      return (await readPerpetuals(client, dex)).items;
    },
  };
}

export const findMarket = (client: InfoClient, symbol: string, kind?: MarketKind) =>
  findListed(listsFor(client, symbol), symbol, kind);

/** The markets that a call is about. */
export interface Selection {
  /** Left out where no market was named. */
  symbols?: string[];
  /** The dexes whose perpetuals are wanted. Left out for all. */
  dexes?: string[];
  hasSpot: boolean;
  has(symbol: string): boolean;
}

function selectionOf(markets: Market[]): Selection {
  const symbols = [...new Set(markets.map(({ symbol }) => symbol))];
  return {
    symbols,
    dexes: [...new Set(symbols.filter((symbol) => kindOf(symbol) === 'futures').map(dexOf))],
    hasSpot: symbols.some((symbol) => kindOf(symbol) === 'spot'),
    has: (symbol) => symbols.includes(symbol),
  };
}

export async function select(
  client: InfoClient,
  { symbol, symbols, market }: OrderFilter & { symbols?: readonly string[] },
): Promise<Selection> {
  if (symbols) return selectionOf(await Promise.all(symbols.map((named) => findMarket(client, named, market))));
  if (!symbol) {
    const has = (listed: string) => !market || kindOf(listed) === market;
    return { dexes: market === 'spot' ? [] : undefined, hasSpot: market !== 'futures', has };
  }
  const spelling = readSpelling(VENUE, symbol, market);
  const lists = listsFor(client, symbol);
  const kinds = spelling.kind ? [spelling.kind] : (['spot', 'futures'] as const);
  const listed = await Promise.all(kinds.map((kind) => lists[kind]()));
  // A perpetual's symbol is the bare coin, so each list is matched alone, or BTC would never mean its spot pairs too.
  const matches = listed.flatMap((markets) => matchEveryMarket(spelling, markets));
  if (matches.length === 0) throw unknownMarket(VENUE, symbol, spelling.kind, similarTo(spelling.pair, listed.flat()));
  return selectionOf(matches);
}

/** The markets of the coin that a pair starts with, since people write BTC/USDT where the venue has only USDC. */
function similarTo(pair: string, markets: Market[]): Market[] {
  return markets.filter(({ base, lot }) => pair.replace(/\W?USD[TC]?$/, '') === (lot?.asset ?? base));
}

import { multiply } from '@marketglass/core/decimal';
import { loadMarketList } from '@marketglass/gate/kept-replies';
import { badReply } from '@marketglass/gate/reply';
import { isUneven } from '@marketglass/gate/rows';
import { gather, type Listing, mapListing } from '@marketglass/markets/listing';
import { stepInBase } from '@marketglass/markets/lots';
import type { Market, MarketKind } from '@marketglass/markets/model/market';
import { listingOf } from '@marketglass/markets/row-listing';
import { findListed } from '@marketglass/markets/symbols';
import * as api from './api.ts';
import type { Product } from './replies.ts';
import type { Session } from './session.ts';

export const KINDS = ['spot', 'futures'] as const;
const PRODUCT_TYPES = { spot: 'SPOT', futures: 'FUTURE' };
const NAMES = { spot: 'Spot', futures: 'US futures' };

/** A pair is BTC-USD. A contract has a third part, as BIT-26APR24-CDE has. */
export const kindOf = (symbol: string): MarketKind => (symbol.split('-').length > 2 ? 'futures' : 'spot');

export const isInternational = (symbol: string) => symbol.endsWith('-INTX');

/** Null where the contract's size is not known. */
export function inBase(size: number | null, market: Market | undefined): number | null {
  return size === null || !market?.contractSize ? null : multiply(size, market.contractSize);
}

export function toMarket(product: Product): Market {
  const { product_id: symbol, quote_currency_id: quote } = product;
  const isTrading = !product.trading_disabled && !product.is_disabled;
  const common = { symbol, quote, listedAt: null, isTrading, priceStep: product.price_increment };
  if (product.product_type === 'SPOT') {
    return {
      ...common,
      market: 'spot',
      base: product.base_currency_id,
      settle: null,
      contractSize: 1,
      quantityStep: product.base_increment,
    };
  }
  const terms = product.future_product_details;
  // A US perpetual is listed as a future that expires years from now. Only its funding sets it apart.
  const isPerpetual = terms.funding_rate !== null || Number.parseFloat(terms.funding_interval ?? '') > 0;
  return {
    ...common,
    market: isPerpetual ? 'perpetual' : 'future',
    base: terms.contract_root_unit,
    settle: quote,
    contractSize: terms.contract_size,
    quantityStep: stepInBase(product.base_increment, terms.contract_size),
    expiresAt: isPerpetual ? null : terms.contract_expiry,
  };
}

export async function readProducts(session: Session, kind: MarketKind): Promise<Listing<Product>> {
  const answer = await session.public.read(api.products, { product_type: PRODUCT_TYPES[kind] });
  if (kind === 'spot' && answer.data.rows.length === 0) throw badReply('Coinbase', api.products.path, 'is empty');
  const listing = listingOf(answer, 'Coinbase', `${kind} markets`);
  return { ...listing, items: listing.items.filter(({ product_id }) => !isInternational(product_id)) };
}

const lackTerms = (markets: Market[]) =>
  isUneven(markets, 'priceStep', 'quantityStep') ||
  markets.some(({ market, contractSize, expiresAt }) => contractSize === null || (market === 'future' && !expiresAt));

/** A list with a bad row is refused, since that market would look unlisted for as long as the list is kept. */
export function readMarkets(session: Session, kind: MarketKind): Promise<Listing<Market>> {
  return loadMarketList(session.runtime, `${session.public.cacheScope} ${kind} markets`, async () => {
    const listing = await readProducts(session, kind);
    if (!listing.complete) throw badReply('Coinbase', api.products.path, 'has a market that cannot be read');
    const markets = mapListing(listing, toMarket);
    return lackTerms(markets.items) ? { ...markets, isFlawed: true } : markets;
  });
}

export function gatherKinds<Item>(kinds: readonly MarketKind[], load: (kind: MarketKind) => Promise<Listing<Item>>) {
  return gather(kinds.map((kind) => ({ name: `${NAMES[kind]} markets`, load: () => load(kind) })));
}

export function listMarkets(session: Session, kind?: MarketKind): Promise<Listing<Market>> {
  return gatherKinds(kind ? [kind] : KINDS, (each) => readMarkets(session, each));
}

export function findMarket(session: Session, symbol: string, kind?: MarketKind): Promise<Market> {
  const listOf = (each: MarketKind) => async () => (await readMarkets(session, each)).items;
  return findListed({ venue: 'Coinbase', spot: listOf('spot'), futures: listOf('futures') }, symbol, kind);
}

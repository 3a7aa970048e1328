import { uniqueBy } from '@marketglass/core/collections';
import { HOUR, SECOND } from '@marketglass/core/time';
import { type Listing, mapListing, withGap } from '@marketglass/markets/listing';
import type { MarketKind } from '@marketglass/markets/model/market';
import type { FundingRate, Ticker } from '@marketglass/markets/model/market-data';
import type { OrderFilter } from '@marketglass/markets/model/order';
import { keepNamed } from './market-rows.ts';
import { findMarket, gatherKinds, inBase, KINDS, kindOf, readProducts, toMarket } from './markets.ts';
import type { Product } from './replies.ts';
import type { Session } from './session.ts';

function toTicker(product: Product): Ticker {
  const listed = toMarket(product);
  const terms = product.product_type === 'FUTURE' ? product.future_product_details : undefined;
  return {
    symbol: listed.symbol,
    market: listed.market,
    last: product.price,
    changePct: product.price_percentage_change_24h,
    volume: inBase(product.volume_24h, listed),
    indexPrice: terms?.index_price,
    fundingRate: terms?.funding_rate,
  };
}

function toFundingRates(product: Product): FundingRate[] {
  if (product.product_type === 'SPOT') return [];
  const { funding_rate: rate, funding_time: time, funding_interval: interval } = product.future_product_details;
  const intervalHours = (Number.parseFloat(interval ?? '') * SECOND) / HOUR || null;
  return rate === null ? [] : [{ symbol: product.product_id, time, rate, intervalHours }];
}

async function readNamedProducts(session: Session, symbols: readonly string[], kind?: MarketKind) {
  const found = await Promise.all(symbols.map((symbol) => findMarket(session, symbol, kind)));
  const names = uniqueBy(found, ({ symbol }) => symbol).map(({ symbol }) => symbol);
  const all = await gatherKinds([...new Set(names.map(kindOf))], (each) => readProducts(session, each));
  const bySymbol = new Map(all.items.map((product) => [product.product_id, product]));
  const listing = { ...all, items: names.flatMap((name) => bySymbol.get(name) ?? []) };
  const missing = names.filter((name) => !bySymbol.has(name));
  return missing.length > 0 ? withGap(listing, `Coinbase sent no ticker for ${missing.join(', ')}.`) : listing;
}

export async function listTickers(session: Session, filter: OrderFilter & { symbols?: readonly string[] }) {
  const { symbol, symbols, market: kind } = filter;
  if (symbols) return mapListing(await readNamedProducts(session, symbols, kind), toTicker);
  const all = await gatherKinds(kind ? [kind] : KINDS, (each) => readProducts(session, each));
  if (!symbol) return mapListing(all, toTicker);
  const placed = mapListing(all, (row) => ({ row, market: toMarket(row) }));
  return mapListing(await keepNamed(session, placed, symbol, kind), ({ row }) => toTicker(row));
}

export async function listFundingRates(session: Session, symbols?: readonly string[]): Promise<Listing<FundingRate>> {
  const products = await (symbols ? readNamedProducts(session, symbols, 'futures') : readProducts(session, 'futures'));
  const rates = { ...products, items: products.items.flatMap(toFundingRates) };
  const wanted = products.items.filter((product) => symbols || toMarket(product).market === 'perpetual');
  const unrated = wanted.filter((product) => toFundingRates(product).length === 0).map(({ product_id }) => product_id);
  return unrated.length > 0 ? withGap(rates, `Coinbase has no funding rate for ${unrated.join(', ')}.`) : rates;
}

import { expectedFailure } from '@marketglass/core/call-scope';
import { uniqueBy } from '@marketglass/core/collections';
import { divide, multiply } from '@marketglass/core/decimal';
import type { VenueClient } from '@marketglass/gate/client';
import { type Listing, withGap } from '@marketglass/markets/listing';
import type { OrderFilter } from '@marketglass/markets/model/order';
import { describeUnsized } from '@marketglass/markets/portfolio/wording';
import { familyOf, kindOf, marketNameOf, matchMarkets, type OkxMarket, readScope, scopeOf } from '../market/markets.ts';

interface Instrument {
  instId: string;
  instType: string;
}

/** What an instrument's name alone tells. That is all there is to know of a pair, but gives no contract's size. */
function marketFromName({ instId, instType }: Instrument): OkxMarket {
  const [base = '', quote = ''] = instId.split(/[-_]/);
  const isPair = kindOf(instType) === 'spot';
  const terms = { base, quote, settle: null, contractSize: isPair ? 1 : null, isInverse: false, listedAt: null };
  return { ...terms, symbol: instId, market: isPair ? 'spot' : marketNameOf(instType), instType };
}

async function findTerms(client: VenueClient, row: Instrument): Promise<{ market: OkxMarket; gap?: string }> {
  const named = marketFromName(row);
  if (named.contractSize !== null) return { market: named };
  const list = await readScope(client, scopeOf(row)).catch(expectedFailure);
  const listed = 'items' in list ? list.items : [];
  const market = listed.find(({ symbol }) => symbol === row.instId);
  if (market) return { market };
  // A contract that has expired is not listed, but those of one family all have the same size.
  const sibling = listed.find(({ symbol }) => familyOf(symbol) === familyOf(row.instId));
  if (sibling) return { market: { ...sibling, symbol: row.instId, expiresAt: null } };
  return { market: named, gap: describeUnsized([row.instId], 'items' in list ? undefined : list) };
}

/** Keeps the rows that the filter names, and converts each by the terms of its market. */
export async function convertRows<Row extends Instrument, Item>(
  client: VenueClient,
  listing: Listing<Row>,
  { symbol, market: kind }: OrderFilter,
  convert: (row: Row, market: OkxMarket) => Item,
): Promise<Listing<Item>> {
  const rows = listing.items.filter(({ instType }) => !kind || kindOf(instType) === kind);
  const found = await Promise.all(uniqueBy(rows, ({ instId }) => instId).map((row) => findTerms(client, row)));
  const held = found.map(({ market }) => market);
  const matches = symbol ? await matchMarkets(client, { symbol, market: kind }, held) : held;
  const wanted = new Map(matches.map((market) => [market.symbol, market]));
  const items = rows.flatMap((row) => {
    const market = wanted.get(row.instId);
    return market ? [convert(row, market)] : [];
  });
  const gaps = found.flatMap(({ market, gap }) => (gap && wanted.has(market.symbol) ? [gap] : []));
  return gaps.reduce<Listing<Item>>(withGap, { ...listing, items });
}

/** A size in the base coin. An inverse contract's depends on the price. */
export function toBase(size: number | null, { contractSize, isInverse }: OkxMarket, price: number | null) {
  if (size === null || contractSize === null) return null;
  const amount = multiply(size, contractSize);
  if (!isInverse || amount === 0) return amount;
  return price === null ? null : divide(amount, price);
}

/** The fixed amount of the quote that inverse contracts stand for. Null on every other market. */
export function faceValue(size: number | null, { contractSize, isInverse }: OkxMarket): number | null {
  return isInverse && size !== null && contractSize !== null ? multiply(size, contractSize) : null;
}

/** OKX writes a fee that was paid as a negative number. */
export const feePaid = (fee: number | null) => fee && -fee;

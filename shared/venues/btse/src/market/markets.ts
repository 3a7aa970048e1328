import { expectedFailure } from '@marketglass/core/call-scope';
import { multiply } from '@marketglass/core/decimal';
import { CodedError } from '@marketglass/core/errors';
import type { VenueClient } from '@marketglass/gate/client';
import { type Listing, withGap } from '@marketglass/markets/listing';
import { listingOf } from '@marketglass/markets/row-listing';
import { markets } from '../endpoints.ts';
import type { BtseMarket } from '../replies/market-list.ts';

type Reader = Pick<VenueClient, 'read'>;

/** BTSE has one API for spot, and another for perpetuals and dated futures. */
export type Product = 'spot' | 'futures';

export const PRODUCT_NAMES = { spot: 'Spot', futures: 'Futures' };

export const productOf = ({ market }: { market: string | null }): Product => (market === 'spot' ? 'spot' : 'futures');

/** Whether a row's symbol names a spot market, a perpetual or a dated future. */
export function marketOf(symbol: string, product: Product): string {
  if (product === 'spot') return 'spot';
  return /-PERP(-|$)|PFC$/.test(symbol) ? 'perpetual' : 'future';
}

/** The markets whose rows could be read. */
export async function readMarkets(client: Reader, kind?: Product): Promise<Listing<BtseMarket>> {
  const listing = listingOf(await client.read(markets), 'BTSE', 'markets');
  return { ...listing, items: listing.items.filter((market) => !kind || productOf(market) === kind) };
}

/** The markets that could be read, and why some or all of the others could not. */
export async function readKnownMarkets(client: Reader): Promise<{ known: BtseMarket[]; failure?: CodedError }> {
  const listing = await readMarkets(client).catch(expectedFailure);
  if (listing instanceof CodedError) return { known: [], failure: listing };
  const { items: known, complete, warnings } = listing;
  return complete ? { known } : { known, failure: new CodedError('bad_reply', `${warnings.join(' ')} Try again.`) };
}

export const inCoins = (contracts: number | null, contractSize: number | null) =>
  contracts === null || contractSize === null ? null : multiply(contracts, contractSize);

export function requireContractSize(market: BtseMarket): number {
  if (market.contractSize !== null) return market.contractSize;
  throw new CodedError('bad_reply', `BTSE's market list has no contract size for ${market.symbol}. Try again later.`);
}

/** Futures rows usually carry their contract size. The market list is loaded only for those that do not. */
export async function withContractSizes<Row extends { symbol: string; contractSize: number | null }>(
  client: Reader,
  listing: Listing<Row>,
): Promise<Listing<Row>> {
  if (listing.items.every(({ contractSize }) => contractSize !== null)) return listing;
  const listed = await readMarkets(client, 'futures').catch(expectedFailure);
  const futures = listed instanceof CodedError ? [] : listed.items;
  const sizes = new Map(futures.map((market) => [market.symbol, market.contractSize]));
  const items = listing.items.map((row) => ({
    ...row,
    contractSize: row.contractSize ?? sizes.get(row.symbol) ?? null,
  }));
  const unsized = items.find(({ contractSize }) => contractSize === null);
  if (!unsized) return { ...listing, items };
  const warning = 'BTSE gave no contract size for some rows, so they have a number of contracts and no quantity.';
  return withGap({ ...listing, items }, warning);
}

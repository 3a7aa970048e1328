import { expectedFailure } from '@marketglass/core/call-scope';
import { multiply } from '@marketglass/core/decimal';
import { CodedError } from '@marketglass/core/errors';
import type { Listing } from '@marketglass/markets/listing';
import { withGap } from '@marketglass/markets/listing';
import type { Account } from './account.ts';
import { markets } from './endpoints.ts';
import type { BtseCandleMarket } from './public-api.ts';

export type Market = BtseCandleMarket;

/** BTSE's two APIs. Perpetuals and dated futures share one. */
export type Product = 'spot' | 'futures';

export const PRODUCT_NAMES = { spot: 'Spot', futures: 'Futures' };

export const productOf = ({ market }: { market: string | null }): Product => (market === 'spot' ? 'spot' : 'futures');

export function marketOf(symbol: string, product: Product): string {
  if (product === 'spot') return 'spot';
  return /-PERP(-|$)|PFC$/.test(symbol) ? 'perpetual' : 'future';
}

export async function listMarkets(account: Account): Promise<readonly Market[]> {
  return (await account.read(markets)).data.symbols;
}

export const inCoins = (contracts: number | null, contractSize: number | null) =>
  contracts === null || contractSize === null ? null : multiply(contracts, contractSize);

/** Base coin in one unit of the sizes that the market's routes give. */
export function unitOf(market: Market): number {
  const unit = market.market === 'spot' ? 1 : market.contractSize;
  if (unit !== null) return unit;
  throw new CodedError('bad_reply', `BTSE's market list has no contract size for ${market.symbol}. Try again later.`);
}

/** Futures rows usually carry their contract size. The market list is loaded only for those that do not. */
export async function withContractSizes<Row extends { symbol: string; contractSize: number | null }>(
  account: Account,
  listing: Listing<Row>,
): Promise<Listing<Row>> {
  if (listing.items.every(({ contractSize }) => contractSize !== null)) return listing;
  const listed = await listMarkets(account).catch(expectedFailure);
  const sizes = new Map(
    listed instanceof CodedError ? [] : listed.map((market) => [market.symbol, market.contractSize]),
  );
  const items = listing.items.map((row) => ({
    ...row,
    contractSize: row.contractSize ?? sizes.get(row.symbol) ?? null,
  }));
  const unsized = items.find(({ contractSize }) => contractSize === null);
  if (!unsized) return { ...listing, items };
  const warning = 'BTSE gave no contract size for some rows, so they have a number of contracts and no quantity.';
  return withGap({ ...listing, items }, warning);
}

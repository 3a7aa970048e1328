import { uniqueBy } from '@marketglass/core/collections';
import { CodedError } from '@marketglass/core/errors';
import type { Listing } from '@marketglass/markets/listing';
import { mapListing } from '@marketglass/markets/listing';
import type { OrderFilter } from '@marketglass/markets/model/order';
import type { Account } from './account.ts';
import { fees, leverage, riskLimit, riskTiers } from './endpoints.ts';
import { type Market, marketOf } from './markets.ts';
import { listingOf, requireRows } from './rows.ts';
import { gatherSelected } from './selection.ts';

export async function listFees(account: Account, filter: OrderFilter) {
  const listing = await gatherSelected(account, filter, 'fees', async (product, selection) => {
    const answer = await account.read(fees[product], { symbol: selection.onlySymbol(product) });
    const rows = requireRows(listingOf(answer, `${product} fees`), `${product} fees`);
    const items = uniqueBy(rows.items, ({ symbol }) => symbol);
    return mapListing({ ...rows, items }, (row) => ({ ...row, market: marketOf(row.symbol, product) }));
  });
  return requireRows(listing, 'fees');
}

function ofMarket<Row extends { symbol: string }>(listing: Listing<Row>, { symbol }: Market, name: string) {
  return requireRows(
    { ...listing, items: listing.items.filter((row) => row.symbol === symbol) },
    `${name} for ${symbol}`,
  );
}

export async function listLeverage(account: Account, market: Market) {
  const answer = await account.read(leverage, { symbol: market.symbol });
  return ofMarket(listingOf(answer, 'leverage settings'), market, 'leverage');
}

export async function readRiskLimit(account: Account, { symbol }: Market) {
  const answer = await account.read(riskLimit, { symbol });
  if (answer.data.symbol === symbol) return answer;
  throw new CodedError('bad_reply', `BTSE sent the risk limit of another market than ${symbol}. Try again.`);
}

export async function listRiskTiers(account: Account, market: Market) {
  const answer = await account.read(riskTiers, { symbol: market.symbol });
  return ofMarket(listingOf(answer, 'risk tiers'), market, 'risk tiers');
}

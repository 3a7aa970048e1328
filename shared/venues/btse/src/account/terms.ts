import { expectedFailure } from '@marketglass/core/call-scope';
import { uniqueBy } from '@marketglass/core/collections';
import { CodedError } from '@marketglass/core/errors';
import { type Listing, mapListing } from '@marketglass/markets/listing';
import type { OrderFilter } from '@marketglass/markets/model/order';
import { listingOf } from '@marketglass/markets/row-listing';
import { fees, leverage, riskLimit, riskTiers } from '../endpoints.ts';
import { marketOf } from '../market/markets.ts';
import { gatherSelected } from '../market/selection.ts';
import type { BtseMarket } from '../replies/market-list.ts';
import { requireRows } from '../require-rows.ts';
import type { Session } from '../session.ts';

export async function listFees(session: Session, filter: OrderFilter) {
  const listing = await gatherSelected(session, filter, 'fees', async (product, selection) => {
    const answer = await session.read(fees[product], { symbol: selection.onlySymbol(product) });
    const rows = requireRows(listingOf(answer, 'BTSE', `${product} fees`), `${product} fees`);
    const items = uniqueBy(rows.items, ({ symbol }) => symbol);
    return mapListing({ ...rows, items }, (row) => ({ ...row, market: marketOf(row.symbol, product) }));
  });
  return requireRows(listing, 'fees');
}

function ofMarket<Row extends { symbol: string }>(listing: Listing<Row>, { symbol }: BtseMarket, name: string) {
  return requireRows(
    { ...listing, items: listing.items.filter((row) => row.symbol === symbol) },
    `${name} for ${symbol}`,
  );
}

export async function listLeverage(session: Session, symbol: string) {
  const market = await session.candles.findMarket(symbol, 'futures');
  const answer = await session.read(leverage, { symbol: market.symbol });
  return ofMarket(listingOf(answer, 'BTSE', 'leverage settings'), market, 'leverage');
}

async function readOwnLimit(session: Session, { symbol }: BtseMarket) {
  const answer = await session.read(riskLimit, { symbol });
  if (answer.data.symbol === symbol) return answer;
  throw new CodedError('bad_reply', `BTSE sent the risk limit of another market than ${symbol}. Try again.`);
}

async function listRiskTiers(session: Session, market: BtseMarket) {
  const answer = await session.read(riskTiers, { symbol: market.symbol });
  return ofMarket(listingOf(answer, 'BTSE', 'risk tiers'), market, 'risk tiers');
}

/** The account's limit in one market, with that market's tiers if they can be read. */
export async function readRiskLimit(session: Session, symbol: string) {
  const market = await session.candles.findMarket(symbol, 'futures');
  const [{ data, asOf }, tiers] = await Promise.all([
    readOwnLimit(session, market),
    listRiskTiers(session, market).catch(expectedFailure),
  ]);
  if (tiers instanceof CodedError) {
    const warnings = [`The tiers are missing (${tiers.code}): ${tiers.message}`];
    return { ...data, asOf, tiers: undefined, complete: false, warnings };
  }
  return { ...data, asOf, tiers: tiers.items, complete: tiers.complete, warnings: tiers.warnings };
}

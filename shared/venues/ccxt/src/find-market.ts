import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Listing } from '@marketglass/markets/listing';
import type { MarketKind } from '@marketglass/markets/model/market';
import { findListed } from '@marketglass/markets/symbols';
import type { CcxtMarket } from './markets.ts';

/** As `findListed`, but a list with gaps never passes for proof that a market does not exist. */
export async function findInListings(
  venue: string,
  readMarkets: (kind: MarketKind) => Promise<Listing<CcxtMarket>>,
  symbol: string,
  kind: MarketKind | undefined,
): Promise<CcxtMarket> {
  const gaps = { spot: [] as string[], futures: [] as string[] };
  const listOf = (wanted: MarketKind) => async () => {
    const { items, complete, warnings } = await readMarkets(wanted);
    if (!complete) gaps[wanted] = warnings;
    return items;
  };
  const lists = { venue, spot: listOf('spot'), futures: listOf('futures') };
  const market = await findListed(lists, symbol, kind).catch((error: unknown) => {
    const failure = expectedFailure(error);
    const causes = [...new Set([...gaps.spot, ...gaps.futures])];
    if (failure.code !== 'not_found' || causes.length === 0) throw failure;
    throw new CodedError('bad_reply', `${failure.message} It may be one that is missing: ${causes.join(' ')}`);
  });
  const mayMeanMissingSpot = market.market !== 'spot' && market.symbol.toUpperCase() !== symbol.toUpperCase();
  if (gaps.spot.length === 0 || !mayMeanMissingSpot) return market;
  const doubt = `${quote(symbol, 40)} may mean a spot market that is missing: ${gaps.spot.join(' ')}`;
  throw new CodedError('bad_reply', `${doubt} For the contract, write ${market.unified}.`);
}

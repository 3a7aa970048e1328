import { uniqueBy } from '@marketglass/core/collections';
import { invalidInput } from '@marketglass/core/errors';
import { DAY } from '@marketglass/core/time';
import { gather, type Listing, mapListing, withGap } from '@marketglass/markets/listing';
import type { Fill } from '@marketglass/markets/model/fill';
import type { OrderFilter } from '@marketglass/markets/model/order';
import type { Span } from '@marketglass/markets/paging/by-time';
import { nameSome } from '@marketglass/markets/portfolio/wording';
import { fills } from '../endpoints.ts';
import { inCoins, marketOf, type Product, productOf, readKnownMarkets, withContractSizes } from '../market/markets.ts';
import { gatherSelected, type Selection } from '../market/selection.ts';
import { type FillRow, lacksMoney } from '../replies/account.ts';
import type { Session } from '../session.ts';
import { readHistory, singlePageReader } from './history.ts';

const MAX_SPOT_MARKETS = 10;
const ONE_SPOT_MARKET = 'BTSE gives spot fills for one market at a time: pass a symbol such as BTC-USDT.';

async function readFills(session: Session, product: Product, span: Span, symbol: string | undefined, marketCount = 1) {
  const isSpot = product === 'spot';
  const name = `${isSpot ? symbol : product} fills`;
  const paramsOf = ({ start, now }: Span) => ({
    symbol,
    includeOld: (!isSpot && start < now - 7 * DAY) || undefined,
  });
  const read = await readHistory<FillRow>(
    {
      name,
      usualFields: ['contractSize'],
      readPage: singlePageReader(session, fills[product], name, paramsOf),
      // Both sides of a trade with oneself have the same trade id.
      keyOf: ({ tradeId, orderId }) => `${tradeId} ${orderId}`,
      sharedBy: marketCount,
    },
    span,
  );
  const lacking = read.items.filter((row) => lacksMoney(row, product)).length;
  const rows =
    lacking === 0
      ? read
      : withGap(read, `${lacking} of the ${product} fills lack their fee, its currency or their profit.`);
  return mapListing(
    isSpot ? rows : await withContractSizes(session, rows),
    (row): Fill => ({
      id: row.tradeId,
      orderId: row.orderId,
      time: row.timestamp,
      symbol: row.symbol,
      market: marketOf(row.symbol, product),
      side: row.side,
      price: row.filledPrice,
      quantity: isSpot ? row.filledSize : inCoins(row.filledSize, row.contractSize),
      fee: row.feeAmount,
      feeCurrency: row.feeCurrency,
      realizedPnl: isSpot ? null : (row.realizedPnl ?? row.realizedPnL),
      extra: { contracts: !isSpot && row.contractSize === null ? row.filledSize : null, client_id: row.clOrderID },
    }),
  );
}

async function readSpotFills(session: Session, selection: Selection, filter: OrderFilter, span: Span) {
  const markets = selection.spotMarkets();
  if (filter.symbol === undefined || markets.items.length > MAX_SPOT_MARKETS) throw invalidInput(ONE_SPOT_MARKET);
  return markets.warnings.reduce(withGap, await readSpotMarkets(session, markets.items, span));
}

async function readSpotMarkets(session: Session, markets: readonly { symbol: string }[], span: Span) {
  const listing = await gather(
    markets.map(({ symbol }) => ({
      name: `${symbol} fills`,
      load: () => readFills(session, 'spot', span, symbol, markets.length),
    })),
  );
  // Markets of one coin share a book, so BTSE may send a fill under more than one of them.
  return { ...listing, items: uniqueBy(listing.items, ({ id, orderId }) => `${id} ${orderId}`) };
}

/** One market's fills for each coin. Without `isMatchSymbol`, those of the coin's other markets come with them. */
export async function readFillsOfCoins(session: Session, coins: string[], span: Span): Promise<Listing<Fill>> {
  const { known, failure } = await readKnownMarkets(session);
  const spot = known.filter((market) => productOf(market) === 'spot');
  const markets = coins.flatMap((coin) => {
    const own = spot.filter((market) => market.coin === coin);
    return own.find(({ quote }) => quote === 'USDT') ?? own.slice(0, 1);
  });
  const read = markets.slice(0, MAX_SPOT_MARKETS);
  const listing = await readSpotMarkets(session, read, span);
  const unread = markets.slice(MAX_SPOT_MARKETS).map(({ coin }) => coin);
  const unlisted = coins.filter((coin) => !markets.some((market) => market.coin === coin));
  const gaps = [
    unread.length > 0 &&
      `One call reads the spot fills of ${MAX_SPOT_MARKETS} coins, so those of ${nameSome(unread)} are missing.`,
    failure &&
      unlisted.length > 0 &&
      `Spot fees on ${nameSome(unlisted)} are missing (${failure.code}): ${failure.message}`,
  ];
  return gaps.filter((gap) => typeof gap === 'string').reduce(withGap, listing);
}

export async function listFills(session: Session, filter: OrderFilter, span: Span): Promise<Listing<Fill>> {
  const load = (product: Product, selection: Selection) =>
    product === 'spot'
      ? readSpotFills(session, selection, filter, span)
      : readFills(session, product, span, selection.onlySymbol(product));
  if (filter.symbol !== undefined || filter.market !== undefined) return gatherSelected(session, filter, 'fills', load);
  const futures = await gatherSelected(session, { market: 'futures' }, 'fills', load);
  return withGap(futures, `Spot fills are missing. ${ONE_SPOT_MARKET}`);
}

import { expectedFailure } from '@marketglass/core/call-scope';
import type { Level, OrderBook } from '@marketglass/markets/model/market-data';
import { KEEP } from '@marketglass/store/cache';
import type { CcxtMarket } from './markets.ts';
import { containersIn, finiteOrNull, positiveOrNull } from './rows.ts';
import type { Session } from './session.ts';
import { requireBaseConverter } from './sizes.ts';

/** Many exchanges take only a few depths, and this is the one that most have. */
const USUAL_DEPTH = 100;

async function fetchBook(session: Session, market: CcxtMarket, limit: number | undefined): Promise<OrderBook> {
  const toBase = requireBaseConverter(session, market, 'book');
  const { data, asOf, bodies } = await session.run((exchange) => exchange.fetchOrderBook(market.unified, limit));
  const toLevel = ([sentPrice, sentSize]: readonly unknown[]): Level => {
    const price = finiteOrNull(sentPrice);
    const size = finiteOrNull(sentSize);
    if (price === null || size === null || size < 0) throw session.badReply('sent a level that could not be read');
    return [price, toBase(size, price) ?? 0];
  };
  const isResting = ([price, quantity]: Level) => positiveOrNull(price) && quantity > 0;
  const bids = data.bids.map(toLevel).filter(isResting);
  const asks = data.asks.map(toLevel).filter(isResting);
  // ccxt reads any reply that it does not understand as an empty book.
  if (bids.length + asks.length === 0) throw session.badReply(`sent no bid and no ask for ${market.symbol}`);
  const isEmptyList = (container: object) => Array.isArray(container) && container.length === 0;
  if ((data.bids.length === 0 || data.asks.length === 0) && !containersIn(bodies).some(isEmptyList)) {
    throw session.badReply(`sent only one side of the book of ${market.symbol}`);
  }
  return { symbol: market.symbol, market: market.market, bids, asks, asOf };
}

/** Asks for the exchange's default depth, which it never refuses, and for more only if that is too few. */
export function readOrderBook(session: Session, market: CcxtMarket, depth: number): Promise<OrderBook> {
  return session.cached(`book ${market.unified} ${depth}`, KEEP.live, async () => {
    const book = await fetchBook(session, market, undefined);
    if (Math.max(book.bids.length, book.asks.length) >= depth) return book;
    return fetchBook(session, market, Math.max(depth, USUAL_DEPTH)).catch((error: unknown) => {
      const failure = expectedFailure(error);
      if (failure.code !== 'invalid_input') throw failure;
      return book;
    });
  });
}

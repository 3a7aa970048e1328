import { multiply } from '@marketglass/core/decimal';
import type { MarketQuery } from '@marketglass/markets/capabilities';
import type { Level, OrderBook } from '@marketglass/markets/model/market-data';
import { book } from '../endpoints.ts';
import type { Session } from '../session.ts';
import { requireContractSize } from './markets.ts';

export async function readOrderBook(session: Session, query: MarketQuery, depth: number): Promise<OrderBook> {
  const market = await session.candles.findMarket(query.symbol, query.market);
  const contractSize = requireContractSize(market);
  const { data, asOf } = await session.read(book, { symbol: market.id, depth });
  const inBase = (side: Level[]) => side.map(([price, size]): Level => [price, multiply(size, contractSize)]);
  return { symbol: market.symbol, market: market.market, bids: inBase(data.bids), asks: inBase(data.asks), asOf };
}

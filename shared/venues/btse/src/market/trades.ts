import { uniqueBy } from '@marketglass/core/collections';
import { multiply } from '@marketglass/core/decimal';
import type { MarketQuery } from '@marketglass/markets/capabilities';
import type { Trade } from '@marketglass/markets/model/market-data';
import { listingOf } from '@marketglass/markets/row-listing';
import { trades } from '../endpoints.ts';
import type { Session } from '../session.ts';
import { requireContractSize } from './markets.ts';

export async function listTrades(session: Session, query: MarketQuery, count: number) {
  const market = await session.candles.findMarket(query.symbol, query.market);
  const contractSize = requireContractSize(market);
  const rows = listingOf(await session.read(trades, { symbol: market.id, limit: count }), 'BTSE', 'trades');
  const newest = uniqueBy(rows.items, ({ id }) => id).sort((a, b) => b.timestamp - a.timestamp);
  const items = newest.slice(0, count).map(
    ({ id, timestamp, side, price, size }): Trade => ({
      id,
      time: timestamp,
      side,
      price,
      quantity: multiply(size, contractSize),
    }),
  );
  return { ...rows, items, symbol: market.symbol, market: market.market };
}

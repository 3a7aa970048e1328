import { bitgetEndpoint } from '@marketglass/candles/sources/bitget/api';
import type { BitgetMarket } from '@marketglass/candles/sources/bitget/markets';
import { KEEP } from '@marketglass/exchange/cache';
import type { VenueClient } from '@marketglass/exchange/client';
import type { Level, OrderBook } from '@marketglass/exchange/model/market-data';
import { numeric } from '@marketglass/exchange/reply-fields';
import { z } from 'zod';

export const MOST_LEVELS = 100;

/** The only counts that the futures route takes, besides `max`. */
const FUTURES_DEPTHS = [1, 5, 15, 50];

const levels = z.array(z.tuple([numeric, numeric], z.unknown()).transform(([price, size]): Level => [price, size]));
const bookAt = (path: string) => bitgetEndpoint(path, z.object({ bids: levels, asks: levels }), { keepMs: KEEP.live });
const spotBook = bookAt('v2/spot/market/orderbook');
const futuresBook = bookAt('v2/mix/market/merge-depth');

export const ORDER_BOOK_ENDPOINTS = [spotBook, futuresBook];

/** At least `depth` levels a side, where the book has that many. */
export async function readOrderBook(client: VenueClient, listed: BitgetMarket, depth: number): Promise<OrderBook> {
  const { symbol, market, productType } = listed;
  const limit = productType ? (FUTURES_DEPTHS.find((allowed) => allowed >= depth) ?? 'max') : depth;
  const { data, asOf } = await client.read(productType ? futuresBook : spotBook, { symbol, productType, limit });
  return { symbol, market, ...data, asOf };
}

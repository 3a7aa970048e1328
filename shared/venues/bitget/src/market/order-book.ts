import type { VenueClient } from '@marketglass/gate/client';
import { numeric } from '@marketglass/gate/reply-fields';
import type { Level, OrderBook } from '@marketglass/markets/model/market-data';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import { COIN_MARGINED } from '../categories.ts';
import { tradedCoinsAt } from '../coin-margined.ts';
import { publicEndpoint } from '../endpoint.ts';
import { positivePrice } from '../fields.ts';
import type { BitgetMarket } from './markets.ts';

export const MAX_LEVELS = 100;

/** The only counts that the futures route takes, besides `max`. */
const FUTURES_DEPTHS = [1, 5, 15, 50];

const levels = z.array(z.tuple([numeric, numeric], z.unknown()).transform(([price, size]): Level => [price, size]));
const bookAt = (path: string) => publicEndpoint(path, z.object({ bids: levels, asks: levels }), { keepMs: KEEP.live });
const spotBook = bookAt('v2/spot/market/orderbook');
const futuresBook = bookAt('v2/mix/market/merge-depth');

const usdLevels = z.array(
  z.tuple([positivePrice, numeric], z.unknown()).transform(([price, usd]): Level => [price, tradedCoinsAt(price, usd)]),
);
const coinMarginedBook = publicEndpoint(
  'v3/market/orderbook',
  z.object({ b: usdLevels, a: usdLevels }).transform(({ a, b }) => ({ bids: b, asks: a })),
  { keepMs: KEEP.live },
);

export const ORDER_BOOK_ENDPOINTS = [spotBook, futuresBook, coinMarginedBook];

/** At least `depth` levels a side, where the book has that many. */
export async function readOrderBook(client: VenueClient, listed: BitgetMarket, depth: number): Promise<OrderBook> {
  const { symbol, market, productType } = listed;
  const limit = productType ? (FUTURES_DEPTHS.find((allowed) => allowed >= depth) ?? 'max') : depth;
  const { data, asOf } = await (productType === COIN_MARGINED
    ? client.read(coinMarginedBook, { symbol, category: productType, limit: depth })
    : client.read(productType ? futuresBook : spotBook, { symbol, productType, limit }));
  return { symbol, market, ...data, asOf };
}

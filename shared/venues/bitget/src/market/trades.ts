import type { VenueClient } from '@marketglass/gate/client';
import { epochMs, identifier, numeric, sideField } from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import type { Listing } from '@marketglass/markets/listing';
import type { MarketName } from '@marketglass/markets/model/market';
import type { Trade } from '@marketglass/markets/model/market-data';
import { listingOf } from '@marketglass/markets/row-listing';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import { COIN_MARGINED } from '../categories.ts';
import { tradedCoinsAt } from '../coin-margined.ts';
import { publicEndpoint } from '../endpoint.ts';
import { positivePrice } from '../fields.ts';
import type { BitgetMarket } from './markets.ts';

export const MAX_TRADES = 100;

const trades = rowsOf(
  z
    .object({ tradeId: identifier, ts: epochMs, side: sideField, price: numeric, size: numeric })
    .transform(({ tradeId, ts, side, price, size }): Trade => ({ id: tradeId, time: ts, side, price, quantity: size })),
);

const spotTrades = publicEndpoint('v2/spot/market/fills', trades, { perSecond: 10, keepMs: KEEP.live });
const futuresTrades = publicEndpoint('v2/mix/market/fills', trades, { keepMs: KEEP.live });

const usdTrade = z
  .object({ execId: identifier, ts: epochMs, side: sideField, price: positivePrice, size: numeric })
  .transform(
    ({ execId, ts, side, price, size }): Trade => ({
      id: execId,
      time: ts,
      side,
      price,
      quantity: tradedCoinsAt(price, size),
    }),
  );
const coinMarginedTrades = publicEndpoint('v3/market/fills', rowsOf(usdTrade), { keepMs: KEEP.live });

export const TRADE_ENDPOINTS = [spotTrades, futuresTrades, coinMarginedTrades];

export async function readRecentTrades(
  client: VenueClient,
  { symbol, market, productType }: BitgetMarket,
  limit: number,
): Promise<Listing<Trade> & MarketName> {
  const answer = await (productType === COIN_MARGINED
    ? client.read(coinMarginedTrades, { symbol, category: productType, limit })
    : client.read(productType ? futuresTrades : spotTrades, { symbol, productType, limit }));
  const listing = listingOf(answer, 'Bitget', 'trades');
  return { symbol, market, ...listing, items: listing.items.toSorted((a, b) => b.time - a.time).slice(0, limit) };
}

import { divide } from '@marketglass/core/decimal';
import type { Listing } from '@marketglass/markets/listing';
import type { OrderFilter } from '@marketglass/markets/model/order';
import type { Position } from '@marketglass/markets/model/position';
import { listingOf } from '@marketglass/markets/row-listing';
import type { Session } from '../address.ts';
import { perpetualState, VENUE } from '../api.ts';
import { readCollateral } from '../market/assets.ts';
import { gatherDexes, select } from '../market/markets.ts';
import { dexParams } from '../market/names.ts';
import type { PositionRow } from '../replies/account.ts';

function toPosition(row: PositionRow, currency: string): Position {
  const quantity = Math.abs(row.szi);
  return {
    symbol: row.coin,
    market: 'perpetual',
    side: row.szi > 0 ? 'long' : 'short',
    quantity,
    entryPrice: row.entryPx,
    markPrice: divide(row.positionValue, quantity),
    liquidationPrice: row.liquidationPx,
    value: row.positionValue,
    unrealizedPnl: row.unrealizedPnl,
    leverage: row.leverage.value,
    marginMode: row.leverage.type,
    currency,
    extra: { margin: row.marginUsed },
  };
}

export async function listPositions({ client, user }: Session, filter: OrderFilter): Promise<Listing<Position>> {
  const { dexes, has } = await select(client, filter);
  async function readDex(dex: string): Promise<Listing<Position>> {
    const { data, asOf } = await client.read(perpetualState, { user, ...dexParams(dex) });
    const listing = listingOf({ data: data.assetPositions, asOf }, VENUE, 'positions');
    const open = listing.items.filter(({ szi, coin }) => szi !== 0 && has(coin));
    if (open.length === 0) return { ...listing, items: [] };
    const currency = await readCollateral(client, dex);
    return { ...listing, items: open.map((row) => toPosition(row, currency)) };
  }
  return gatherDexes(client, 'positions', readDex, dexes);
}

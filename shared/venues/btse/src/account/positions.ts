import { uniqueBy } from '@marketglass/core/collections';
import { wordFor } from '@marketglass/gate/reply-fields';
import { type Listing, mapListing, wholeListing } from '@marketglass/markets/listing';
import type { OrderFilter } from '@marketglass/markets/model/order';
import type { Position } from '@marketglass/markets/model/position';
import { listingOf } from '@marketglass/markets/row-listing';
import { positions } from '../endpoints.ts';
import { inCoins, marketOf, withContractSizes } from '../market/markets.ts';
import { gatherSelected } from '../market/selection.ts';
import type { PositionRow } from '../replies/account.ts';
import type { Session } from '../session.ts';

export interface BtsePosition extends Position {
  isLiquidating: boolean;
}

const MARGIN_MODES = { 91: 'cross', 92: 'isolated' };
const QUOTE_IN_ID = /-([A-Z]+)(?:\||$)/;

function toPosition(row: PositionRow): BtsePosition {
  const marginMode = wordFor(MARGIN_MODES, row.marginType);
  const contracts = Math.abs(row.size);
  return {
    id: row.positionId,
    symbol: row.symbol,
    market: marketOf(row.symbol, 'futures'),
    side: row.positionDirection ?? (row.side === 'buy' ? 'long' : row.side === 'sell' ? 'short' : row.side),
    quantity: inCoins(contracts, row.contractSize),
    entryPrice: row.entryPrice || null,
    markPrice: row.markPrice || null,
    liquidationPrice: row.liquidationPrice > 0 ? row.liquidationPrice : null,
    value: row.orderValue === null ? null : Math.abs(row.orderValue),
    unrealizedPnl: row.unrealizedProfitLoss,
    // A cross position still carries the isolated setting, which does not apply to it.
    leverage: marginMode === 'isolated' ? row.isolatedLeverage : row.currentLeverage,
    marginMode,
    currency: QUOTE_IN_ID.exec(row.positionId ?? '')?.[1] ?? null,
    stopLoss: row.stopLossOrder?.triggerPrice ? row.stopLossOrder : null,
    isLiquidating: row.liquidationInProgress,
    extra: {
      contracts,
      maintenance_margin: row.totalMaintenanceMargin,
      take_profit: row.takeProfitOrder?.triggerPrice ?? null,
      stop_loss: row.stopLossOrder?.triggerPrice ?? null,
      settles_in: row.settleWithAsset,
      liquidating: row.liquidationInProgress || null,
      position_id: row.positionId,
    },
  };
}

export async function readPositionRows(session: Session): Promise<Listing<PositionRow>> {
  const listing = listingOf(await session.read(positions), 'BTSE', 'positions');
  const held = listing.items.filter(({ size }) => size !== 0);
  return { ...listing, items: uniqueBy(held, (row) => JSON.stringify(row)) };
}

export async function listPositions(session: Session, { symbol, market }: OrderFilter): Promise<Listing<BtsePosition>> {
  if (market === 'spot') return wholeListing([], session.now());
  return gatherSelected(session, { symbol, market: 'futures' }, 'positions', async () =>
    mapListing(await withContractSizes(session, await readPositionRows(session)), toPosition),
  );
}

import { expectedFailure } from '@marketglass/core/call-scope';
import { multiply, sum } from '@marketglass/core/decimal';
import { CodedError } from '@marketglass/core/errors';
import { wordFor } from '@marketglass/gate/reply-fields';
import { type Listing, mapListing, wholeListing, withGap } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import type { Market } from '@marketglass/markets/model/market';
import type { OrderFilter } from '@marketglass/markets/model/order';
import type { Position } from '@marketglass/markets/model/position';
import { priceThatUsesUp, signedQuantity } from '@marketglass/markets/risk';
import { listingOf } from '@marketglass/markets/row-listing';
import * as api from './api.ts';
import { convertRows } from './market-rows.ts';
import { inBase } from './markets.ts';
import type { PositionRow } from './replies.ts';
import type { Session } from './session.ts';

/** A key that may view its portfolio is denied the futures routes only when there is no futures account. */
async function unlessAbsent<Item>(session: Session, load: () => Promise<Listing<Item>>): Promise<Listing<Item>> {
  try {
    return await load();
  } catch (error) {
    if (!(error instanceof api.PermissionDenied)) throw error;
    const key = await session.signed.read(api.keyInfo);
    if (!key.data.can_view) throw error;
    const warning = 'Coinbase denies this key US futures, so its portfolio is taken to have none.';
    return { ...wholeListing([], key.asOf), warnings: [warning] };
  }
}

/** `total_usd_balance` and the margin figures include the spot wallet's dollars, so they are not used. */
export function readFuturesBalance(session: Session): Promise<Listing<Balance>> {
  return unlessAbsent(session, async () => {
    const { data, asOf } = await session.signed.read(api.futuresBalance);
    if (!data) return wholeListing([], asOf);
    const balance: Balance = {
      wallet: 'futures',
      asset: 'USD',
      total: data.cfm_usd_balance,
      available: null,
      locked: null,
      unrealizedPnl: data.unrealized_pnl,
      extra: { daily_realized_pnl: data.daily_realized_pnl },
    };
    return wholeListing([balance], asOf);
  });
}

function toPosition(row: PositionRow, market: Market | undefined): Position {
  const contracts = Math.abs(row.number_of_contracts);
  const quantity = inBase(contracts, market);
  return {
    symbol: row.product_id,
    market: market?.market ?? null,
    side: wordFor({ long: 'long', short: 'short' } as const, row.side),
    quantity,
    entryPrice: row.avg_entry_price,
    markPrice: row.current_price,
    liquidationPrice: null,
    value: quantity === null || row.current_price === null ? null : multiply(quantity, row.current_price),
    unrealizedPnl: row.unrealized_pnl,
    leverage: null,
    marginMode: 'cross',
    currency: 'USD',
    extra: { contracts },
  };
}

export async function readPositionRows(session: Session): Promise<Listing<PositionRow>> {
  const rows = await unlessAbsent(session, async () =>
    listingOf(await session.signed.read(api.positions), 'Coinbase', 'positions'),
  );
  return { ...rows, items: rows.items.filter(({ number_of_contracts }) => number_of_contracts !== 0) };
}

/**
 * Coinbase gives only the dollars that the account may lose before liquidation. A coin's contracts move together.
 * Where the prices cannot be had, this gives the end of a sentence that says why.
 */
async function readLiquidationPrices(session: Session, rows: Listing<PositionRow>) {
  const [summary, all] = await Promise.all([
    session.signed.read(api.futuresBalance).catch(expectedFailure),
    convertRows(session, rows, {}, (row, market) => ({ base: market?.base, position: toPosition(row, market) })),
  ]);
  if (summary instanceof CodedError) return ` (${summary.code}): ${summary.message}`;
  if (!all.complete) return ', since they depend on the size of every position.';
  const spare = summary.data?.liquidation_buffer_amount ?? null;
  const priceOf = ({ base, position }: (typeof all.items)[number]) => {
    const netCoins = sum(all.items.filter((each) => each.base === base).map((each) => signedQuantity(each.position)));
    return spare === null ? null : priceThatUsesUp(spare, netCoins, position);
  };
  return new Map(all.items.map((held) => [held.position.symbol, priceOf(held)]));
}

export async function readPositions(session: Session, filter: OrderFilter): Promise<Listing<Position>> {
  const rows = await readPositionRows(session);
  const listing = await convertRows(session, rows, filter, toPosition);
  if (listing.items.length === 0) return listing;
  const prices = await readLiquidationPrices(session, rows);
  if (typeof prices === 'string') return withGap(listing, `Liquidation prices are missing${prices}`);
  return mapListing(listing, (position) => ({ ...position, liquidationPrice: prices.get(position.symbol) ?? null }));
}

import { expectedFailure } from '@marketglass/core/call-scope';
import { multiply } from '@marketglass/core/decimal';
import { CodedError } from '@marketglass/core/errors';
import { type Listing, mapListing, withGap } from '@marketglass/markets/listing';
import type { Market } from '@marketglass/markets/model/market';
import type { OrderFilter } from '@marketglass/markets/model/order';
import type { Position } from '@marketglass/markets/model/position';
import { linear, options } from '../endpoints.ts';
import { dependingOn, keepSelected } from '../listings.ts';
import { marketTypeOf, type Product, select } from '../market/markets.ts';
import type { PositionRow } from '../replies/trading.ts';
import type { Session } from '../session.ts';
import { sizeOf, withMarkets } from './contracts.ts';
import { futuresRoutesOf, gatherParts, hasFutures, hasOptions } from './parts.ts';
import { unseenPart } from './wallets.ts';

function toPosition(product: Product, row: PositionRow, listed: Market | undefined): Position {
  const { symbol, markPrice } = row;
  const { coins, usd } = sizeOf(product, Math.abs(row.positionAmt), listed, markPrice);
  return {
    symbol,
    market: marketTypeOf(product, symbol),
    side: row.positionAmt > 0 ? 'long' : 'short',
    quantity: coins,
    entryPrice: row.entryPrice,
    markPrice,
    liquidationPrice: row.liquidationPrice,
    value: usd ?? (coins === null || markPrice === null ? null : multiply(coins, markPrice)),
    unrealizedPnl: row.unRealizedProfit,
    leverage: row.leverage,
    marginMode: row.marginType?.toLowerCase().replace('crossed', 'cross') ?? null,
    currency: row.marginAsset ?? listed?.settle ?? null,
  };
}

/** USD-M's own route gives neither leverage nor margin mode. */
async function withSettings(session: Session, listing: Listing<PositionRow>): Promise<Listing<PositionRow>> {
  const settings = await session.read(linear.symbolConfig).catch(expectedFailure);
  if (settings instanceof CodedError) {
    return withGap(
      listing,
      `The leverage and margin mode of Binance's USD-M positions are missing (${settings.code}): ${settings.message}`,
    );
  }
  return mapListing(listing, (row) => ({ ...row, ...settings.data.find(({ symbol }) => symbol === row.symbol) }));
}

async function readPositions(session: Session, product: Exclude<Product, 'spot'>, symbols?: string[]) {
  const { positions } = product === 'options' ? options : await futuresRoutesOf(session, product);
  const sent = keepSelected(await session.list(positions, `${product} positions`), symbols);
  const open = { ...sent, items: sent.items.filter(({ positionAmt }) => positionAmt !== 0) };
  const rows = positions === linear.positions && open.items.length > 0 ? await withSettings(session, open) : open;
  return withMarkets(session, product, rows, (row, listed) => toPosition(product, row, listed));
}

export async function listPositions(session: Session, filter: OrderFilter): Promise<Listing<Position>> {
  const selection = await select(session, filter);
  const parts = selection.items.flatMap(([product, symbols]) => {
    if (product === 'spot') return [];
    const isOn = product === 'options' ? hasOptions : hasFutures;
    return [{ name: `${product} positions`, isOn, load: () => readPositions(session, product, symbols) }];
  });
  const unseen = parts.length > 0 ? [unseenPart<Position>(session, 'positions')] : [];
  return dependingOn(await gatherParts(session, [...parts, ...unseen]), selection);
}

import { groupBy } from '@marketglass/core/collections';
import type { Listing } from '@marketglass/markets/listing';
import type { Order } from '@marketglass/markets/model/order';
import type { Position } from '@marketglass/markets/model/position';
import { type StopCover, stopCover } from '@marketglass/markets/risk';
import { nameField } from '@marketglass/toolkit/fields';
import { trustOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import {
  balanceLayout,
  type ListingLayout,
  orderLayout,
  positionLayout,
  presentListing,
  venueTool,
} from '@marketglass/tools';
import { type BtseAccount, btse, PRODUCT_NAMES, type Product } from '@marketglass/venue-btse';
import { z } from 'zod';
import { marginTable } from './margin-table.ts';
import { loadSections } from './sections.ts';

const MAX_ROWS = 30;
const TABLE_CHARACTERS = 7000;

type Exposed = StopCover & { position: Position };

const exposedLayout: ListingLayout<Exposed> = {
  toRow: ({ position, pct, uncoveredQuantity }) => ({
    symbol: position.symbol,
    side: position.side,
    quantity: position.quantity,
    stop: pct === null ? 'unknown' : pct === 0 ? 'none' : 'partial',
    uncovered_quantity: uncoveredQuantity,
    position_id: position.id,
  }),
  positionOf: ({ position }) => positionLayout.positionOf(position),
};

function findExposed(held: Listing<Position>, orders: Listing<Order> | undefined): Listing<Exposed> {
  const bySymbol = groupBy(orders?.items ?? [], ({ symbol }) => symbol);
  const ordersOf = ({ symbol }: Position) => orders && { ...orders, items: bySymbol.get(symbol) ?? [] };
  const covers = held.items.map((position) => ({ ...stopCover(position, ordersOf(position)), position }));
  return { ...held, items: covers.filter(({ pct }) => pct !== 100) };
}

/** Asks only the products that have a market for the symbol. */
async function loadAccount(account: BtseAccount, symbol: string | undefined) {
  const products = await account.productsWith(symbol);
  const ordersOn = (market: Product) =>
    products.includes(market)
      ? { name: `${PRODUCT_NAMES[market]} orders`, load: () => account.openOrders({ symbol, market }) }
      : undefined;
  return loadSections({
    balances: { name: 'Balances', load: () => account.balances({}) },
    spot: ordersOn('spot'),
    futures: ordersOn('futures'),
    positions: products.includes('futures')
      ? { name: 'Positions', load: () => account.positions({ symbol }) }
      : undefined,
  });
}

const table = tableSchema.optional();

export const accountOverview = venueTool(btse, {
  name: 'btse_account_overview',
  title: 'BTSE account overview',
  description:
    'Balances, futures margin, positions and the oldest open orders in one call. positions_without_stop lists ' +
    'those that no visible stop order would close in full. A section that fails is left out and named.',
  routes: [...new Set([...btse.routes.balances, ...btse.routes.positions, ...btse.routes.openOrders])],
  input: { symbol: nameField.optional() },
  output: z.object({
    balances: table,
    margin: table,
    positions: table,
    positions_without_stop: table,
    open_orders: table,
    total_open_orders: z.number().optional(),
    ...trustOutput,
  }),
  example: {},
  async run({ symbol }, account) {
    const { sections, trust } = await loadAccount(account, symbol);
    const { balances, spot, futures, positions } = sections;
    const either = spot ?? futures;
    const orders = either && { ...either, items: [...(spot?.items ?? []), ...(futures?.items ?? [])] };
    const cuts: string[] = [];
    function firstRows<Item>(
      listing: Listing<Item> | undefined,
      layout: ListingLayout<Item>,
      name: string,
      advice: string,
    ) {
      if (!listing) return undefined;
      const { shown, total } = presentListing(
        'shown',
        listing,
        { limit: MAX_ROWS },
        { ...layout, maxCharacters: TABLE_CHARACTERS },
      );
      if (shown.rows.length < total) cuts.push(`Only ${shown.rows.length} of ${total} ${name} are shown. ${advice}`);
      return shown;
    }
    return {
      balances: firstRows(balances, balanceLayout, 'balances', 'Use btse_get_wallet_balance.'),
      margin: balances && marginTable(balances.wallets),
      positions: firstRows(positions, positionLayout, 'positions', 'Use btse_get_positions.'),
      positions_without_stop: firstRows(
        positions && findExposed(positions, futures),
        exposedLayout,
        'positions without a stop',
        'Pass a symbol.',
      ),
      open_orders: firstRows(orders, orderLayout, 'open orders', 'Use btse_get_open_orders.'),
      total_open_orders: orders?.items.length,
      ...trust,
      warnings: [...trust.warnings, ...cuts],
    };
  },
});

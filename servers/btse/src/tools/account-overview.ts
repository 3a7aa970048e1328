import type { Listing } from '@marketglass/markets/listing';
import { unknownMarket } from '@marketglass/markets/symbols';
import { nameField } from '@marketglass/toolkit/fields';
import { trustOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { balanceLayout } from '@marketglass/tools/balances';
import { type ListingLayout, presentListing } from '@marketglass/tools/listing';
import { orderLayout } from '@marketglass/tools/orders';
import { positionLayout } from '@marketglass/tools/positions';
import type { Account } from '@marketglass/venue-btse/account';
import { both, openOrders, positions, wallets } from '@marketglass/venue-btse/endpoints';
import { PRODUCT_NAMES, type Product } from '@marketglass/venue-btse/markets';
import type { BtseOrder } from '@marketglass/venue-btse/order-mapping';
import { listOpenOrders } from '@marketglass/venue-btse/orders';
import { type BtsePosition, listPositions } from '@marketglass/venue-btse/positions';
import { select } from '@marketglass/venue-btse/selection';
import { type Exposure, exposureOf } from '@marketglass/venue-btse/stops';
import { listWallets } from '@marketglass/venue-btse/wallets';
import { z } from 'zod';
import { accountTool } from './account-tool.ts';
import { loadSections } from './sections.ts';
import { balancesOf, marginTable } from './wallet-tables.ts';

const MAX_ROWS = 30;
const TABLE_CHARACTERS = 7000;

type Exposed = Exposure & { position: BtsePosition };

/** With futures orders missing, a stop that was not seen may still exist. */
function exposedLayout(sawAllOrders: boolean): ListingLayout<Exposed> {
  return {
    toRow: ({ position, cover, quantity }) => ({
      symbol: position.symbol,
      side: position.side,
      quantity: position.quantity,
      stop: sawAllOrders ? cover : 'unknown',
      uncovered_quantity: sawAllOrders ? quantity : null,
      position_id: position.id,
    }),
    positionOf: ({ position }) => positionLayout.positionOf(position),
  };
}

function findExposed(held: Listing<BtsePosition>, orders: readonly BtseOrder[]): Listing<Exposed> {
  const items = held.items.flatMap((position) => {
    const exposure = exposureOf(position, orders);
    return exposure ? [{ ...exposure, position }] : [];
  });
  return { ...held, items };
}

/** Asks only the products that have a market for the symbol. */
async function loadAccount(account: Account, symbol: string | undefined) {
  const selection = await select(account, { symbol });
  const isListed = (product: Product) => selection.listed(product).length > 0;
  if (symbol !== undefined && !selection.listFailure && !selection.products.some(isListed)) {
    throw unknownMarket('BTSE', symbol, undefined);
  }
  const isWanted = (market: Product) =>
    selection.products.includes(market) && (symbol === undefined || selection.listFailure || isListed(market));
  const ordersOn = (market: Product) =>
    isWanted(market)
      ? { name: `${PRODUCT_NAMES[market]} orders`, load: () => listOpenOrders(account, { symbol, market }) }
      : undefined;
  return loadSections({
    wallets: { name: 'Balances', load: () => listWallets(account) },
    spot: ordersOn('spot'),
    futures: ordersOn('futures'),
    positions: isWanted('futures') ? { name: 'Positions', load: () => listPositions(account, symbol) } : undefined,
  });
}

const table = tableSchema.optional();

export const accountOverview = accountTool({
  name: 'btse_account_overview',
  title: 'BTSE account overview',
  description:
    'Balances, futures margin, positions and the oldest open orders in one call. positions_without_stop lists ' +
    'those that no visible stop order would close in full. A section that fails is left out and named.',
  routes: [...both(wallets), positions, ...both(openOrders)],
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
    const { wallets, spot, futures, positions } = sections;
    const either = spot ?? futures;
    const orders = either && { ...either, items: [...(spot?.items ?? []), ...(futures?.items ?? [])] };
    const cuts: string[] = [];
    function firstRows<Item>(
      listing: Listing<Item> | undefined,
      layout: ListingLayout<Item>,
      name: string,
      rest: string,
    ) {
      if (!listing) return undefined;
      const { shown, total } = presentListing(
        'shown',
        listing,
        { limit: MAX_ROWS },
        { ...layout, maxCharacters: TABLE_CHARACTERS },
      );
      if (shown.rows.length < total) cuts.push(`Only ${shown.rows.length} of ${total} ${name} are shown. ${rest}`);
      return shown;
    }
    return {
      balances: firstRows(wallets && balancesOf(wallets), balanceLayout, 'balances', 'Use btse_get_wallet_balance.'),
      margin: wallets && marginTable(wallets),
      positions: firstRows(positions, positionLayout, 'positions', 'Use btse_get_positions.'),
      positions_without_stop: firstRows(
        positions && findExposed(positions, futures?.items ?? []),
        exposedLayout(futures?.complete ?? false),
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

import { wholeListing } from '@marketglass/markets/listing';
import { pageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { presentListing, venueTool } from '@marketglass/tools';
import { rowsAt, testVenueContract } from '@marketglass/venue-contract';
import { z } from 'zod';
import { quantconnect, routes } from '../src/index.ts';
import { DEMO_BACKTEST, DEMO_PROJECT } from '../src/simulator/ids.ts';

/** QuantConnect has none of the shared capabilities, so each list that is tested gets a plain tool of its own. */
function listRead(method, load, toRow) {
  const layout = { toRow, positionOf: (item) => [0, String(toRow(item).id)] };
  const tool = venueTool(quantconnect, {
    name: 'list',
    title: method,
    description: method,
    routes: routes[method],
    input: pageInput,
    output: z.object({ rows: tableSchema, ...pageOutput }),
    example: {},
    run: async (page, account) => presentListing('rows', await load(account), page, layout),
  });
  return { tool, table: 'rows', keyColumns: ['id'] };
}

async function backtestOrders(account) {
  const ids = { projectId: DEMO_PROJECT, backtestId: DEMO_BACKTEST };
  const { orders, asOf, complete, warnings } = await account.wholeBacktest(ids, () => {});
  return { ...wholeListing(orders, asOf), complete, warnings };
}

const backtests = (account) => account.backtests(DEMO_PROJECT, true);

testVenueContract(quantconnect, {
  reads: {},
  ownReads: {
    wholeBacktest: {
      ...listRead('wholeBacktest', backtestOrders, ({ id, quantity }) => ({ id, quantity })),
      figure: 'quantity',
      args: { limit: 1000 },
      path: /\/backtests\/orders\/read$/,
      rows: rowsAt('orders'),
      expected: (raw) => ({ id: raw.id, quantity: raw.quantity }),
      paging: { args: {}, total: 640 },
      // The backtest's summary says how many orders it has, and its trades are rebuilt from all of them.
      isNeverEmpty: true,
      isIndivisible: true,
    },
    backtests: {
      ...listRead('backtests', backtests, ({ backtestId, trades }) => ({ id: backtestId, trades })),
      figure: 'trades',
      path: /\/backtests\/list$/,
      rows: rowsAt('backtests'),
      expected: (raw) => ({ id: raw.backtestId, trades: raw.trades ?? null }),
    },
  },
  refusals: [
    { status: 200, body: { success: false, errors: ["Hash doesn't match."] }, code: 'auth' },
    { status: 200, body: { success: false, errors: ['Project not found.'] }, code: 'not_found' },
  ],
});

import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { live } from '../../adapter/endpoints/live.ts';
import { PROJECT_EXAMPLE } from '../../demo/ids.ts';
import { allCaveats, lacking } from '../../lean/backtest.ts';
import { securityFromId } from '../../lean/security.ts';
import { project } from '../support/arguments.ts';
import { readTool } from '../support/read-tool.ts';
import { cutTables, staleness, tablePage } from '../support/tables.ts';

export const readLivePortfolio = readTool({
  name: 'read_live_portfolio',
  title: 'Live portfolio',
  description: "A live algorithm's holdings and cash. A short holding's quantity is negative.",
  routes: [live.portfolio],
  input: z.object({ ...project, ...barePageInput }),
  output: z.object({ holdings: tableSchema, cash: tableSchema, ...pageOutput }),
  example: PROJECT_EXAMPLE,
  async run(args, { venue }) {
    const { data, asOf } = await venue.read(live.portfolio, { projectId: args.project_id });
    const { holdings, cash } = data.portfolio;
    const { table, caveats: cuts } = cutTables(4000);
    const cashRows = Object.entries(cash ?? {}).map(([currency, held]) => ({
      currency,
      amount: held.amount,
      conversion_rate: held.conversionRate,
      value: held.valueInAccountCurrency,
    }));
    const cashTable = table('cash', cashRows);
    const unsent =
      !(holdings && cash) &&
      lacking('QuantConnect left out the holdings or the cash, which need not mean that there is none.');
    const page = tablePage('holdings', args, {
      items: Object.entries(holdings ?? {}),
      positionOf: ([id]) => [0, id],
      toRow: ([id, { q, a, p, v, u, up }]) => ({
        symbol: securityFromId(id).ticker,
        security_id: id,
        market: securityFromId(id).market,
        quantity: q,
        average_price: a,
        price: p,
        value: v,
        unrealized_pnl: u,
        unrealized_pct: up,
      }),
      asOf,
      caveats: allCaveats(staleness(10), unsent, cuts()),
    });
    return { ...page, cash: cashTable };
  },
});

import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { incomplete, mergeWarnings, routes } from '@marketglass/venue-quantconnect';
import { readLocalPortfolio } from '@marketglass/venue-quantconnect/files';
import type { Holding } from '@marketglass/venue-quantconnect/lean';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { liveSource } from '../support/arguments.ts';
import type { Context } from '../support/context.ts';
import { readTool } from '../support/read-tool.ts';
import { type LiveSource, liveSourceOf } from '../support/source.ts';
import { staleDataNotice, tableLimiter, tablePage } from '../support/tables.ts';

function holdingRow(holding: Holding) {
  const { security, conversionRate } = holding;
  // Prices in the account's own currency need no label.
  const isConverted = conversionRate !== 1;
  return {
    symbol: security.ticker,
    security_id: security.id,
    market: security.market,
    quantity: holding.quantity,
    average_price: holding.averagePrice,
    price: holding.price,
    price_currency: isConverted ? holding.currencySymbol : null,
    conversion_rate: isConverted ? conversionRate : null,
    value: holding.value,
    unrealized_pnl: holding.unrealizedPnl,
    unrealized_pct: holding.unrealizedPercent,
  };
}

async function portfolioOf(source: LiveSource, { venue, runtime }: Context) {
  if ('path' in source) return readLocalPortfolio(source.path, runtime);
  const { data, asOf } = await venue.livePortfolio(source.projectId);
  return { portfolio: data.portfolio, asOf, completeness: staleDataNotice(10) };
}

export const readLivePortfolio = readTool({
  name: 'read_live_portfolio',
  title: 'Live portfolio',
  description: "A live algorithm's holdings and cash. A short holding's quantity is negative.",
  routes: routes.livePortfolio,
  input: z.object({ ...liveSource, ...barePageInput }),
  output: z.object({ holdings: tableSchema, cash: tableSchema, ...pageOutput }),
  example: PROJECT_EXAMPLE,
  async run(args, context) {
    const { portfolio, asOf, completeness } = await portfolioOf(liveSourceOf(args), context);
    const { holdings, cash } = portfolio;
    const { table, completeness: limitWarnings } = tableLimiter(4000);
    const cashRows = (cash ?? []).map(({ currency, amount, conversionRate, value }) => ({
      currency,
      amount,
      conversion_rate: conversionRate,
      value,
    }));
    const cashTable = table('cash', cashRows);
    const unsent =
      !(holdings && cash) &&
      incomplete('The source leaves out the holdings or the cash, which need not mean that there is none.');
    const page = tablePage('holdings', args, {
      items: holdings ?? [],
      positionOf: ({ security }) => [0, security.id],
      toRow: holdingRow,
      asOf,
      completeness: mergeWarnings(completeness, unsent, limitWarnings()),
    });
    return { ...page, cash: cashTable };
  },
});

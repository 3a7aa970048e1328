import { tableSchema } from '@marketglass/toolkit/table';
import { fillsOutput, presentFills } from '@marketglass/tools/fills';
import { both, fills } from '@marketglass/venue-btse/endpoints';
import { listFills } from '@marketglass/venue-btse/fills';
import { spanOf } from '@marketglass/venue-btse/history';
import { accountTool } from './account-tool.ts';
import { historyInput, presentSpan, spanOutput } from './fields.ts';
import { fillTotals } from './totals.ts';

const DEFAULT_DAYS = 7;

export const getTradeHistory = accountTool({
  name: 'btse_get_trade_history',
  title: 'BTSE own fills',
  description:
    "The account's own fills with fees and realised profit, newest first, in the base coin. " +
    `The last ${DEFAULT_DAYS} days unless start is given; any range works. Spot fills need a symbol. totals sums the whole range's fees.`,
  routes: both(fills),
  input: historyInput,
  output: fillsOutput.extend({ totals: tableSchema, ...spanOutput }),
  example: { symbol: 'BTCUSDT' },
  async run({ count, cursor, ...filter }, account) {
    const span = await spanOf(account, filter, DEFAULT_DAYS);
    const listing = await listFills(account, filter, span);
    const page = presentFills(listing, { limit: count, cursor });
    const { totals, warnings } = fillTotals(listing.items);
    return { ...page, totals, warnings: [...page.warnings, ...warnings], ...presentSpan(span) };
  },
});

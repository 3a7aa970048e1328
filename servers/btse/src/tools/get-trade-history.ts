import { fillsOutput, presentFills } from '@marketglass/tools/fills';
import { both, fills } from '../adapter/endpoints.ts';
import { listFills } from '../adapter/fills.ts';
import { spanOf } from '../adapter/history.ts';
import { accountTool } from './account-tool.ts';
import { historyInput, presentSpan, spanOutput } from './fields.ts';

const USUAL_DAYS = 7;

export const getTradeHistory = accountTool({
  name: 'btse_get_trade_history',
  title: 'BTSE own fills',
  description:
    "The account's own fills with fees and realised profit, newest first, in the base coin. " +
    `The last ${USUAL_DAYS} days unless start is given; any range works. Spot fills need a symbol.`,
  routes: both(fills),
  input: historyInput,
  output: fillsOutput.extend(spanOutput),
  example: { symbol: 'BTCUSDT' },
  async run({ count, cursor, ...filter }, account) {
    const span = spanOf(filter, USUAL_DAYS);
    return { ...presentFills(await listFills(account, filter, span), { limit: count, cursor }), ...presentSpan(span) };
  },
});

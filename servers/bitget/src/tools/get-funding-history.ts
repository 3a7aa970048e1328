import { invalidInput } from '@marketglass/core/errors';
import { DAY } from '@marketglass/core/time';
import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput } from '@marketglass/toolkit/paging';
import { fundingOutput, presentFunding } from '@marketglass/tools/funding';
import { BITGET_FUNDING_ENDPOINTS } from '@marketglass/venue-bitget/market/funding-payments';
import { z } from 'zod';
import { marketTool, span } from './support.ts';

const DEFAULT_SPAN = 30 * DAY;

export const getFundingHistory = marketTool({
  name: 'bitget_get_funding_history',
  title: 'Funding history',
  description: "A perpetual's past funding rates, newest first; 30 days by default.",
  routes: BITGET_FUNDING_ENDPOINTS,
  input: z.object({ symbol: nameField, ...span, ...barePageInput }),
  output: fundingOutput,
  example: { symbol: 'BTCUSDT' },
  async run(args, { venue }) {
    const market = await venue.findMarket(args.symbol, 'futures');
    const end = Math.min(args.end ?? Infinity, venue.now());
    const start = args.start ?? end - DEFAULT_SPAN;
    if (start >= end) throw invalidInput('start must be in the past and before end.');
    return presentFunding(await venue.fundingHistory(market, { start, end }), args);
  },
});

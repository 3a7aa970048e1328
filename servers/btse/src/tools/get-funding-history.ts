import { invalidInput } from '@marketglass/core/errors';
import { nameField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { fundingOutput, presentFunding } from '@marketglass/tools/funding';
import { funding, recentFunding, tickers } from '@marketglass/venue-btse/endpoints';
import { listFunding } from '@marketglass/venue-btse/funding';
import { accountTool } from './account-tool.ts';
import { countField } from './fields.ts';

export const getFundingHistory = accountTool({
  name: 'btse_get_funding_history',
  title: 'BTSE funding history',
  description:
    'The latest `count` funding rates of one perpetual, or of each, newest first. A rate is the fraction that longs ' +
    "pay for one interval, annualised by the contract's current interval. No key needed.",
  routes: [recentFunding, funding, tickers],
  input: { symbol: nameField.optional(), count: countField(10, 500), ...pageInput },
  output: fundingOutput,
  example: { symbol: 'BTC-PERP' },
  async run({ symbol, count, ...page }, account) {
    const found = symbol === undefined ? undefined : await account.candles.findMarket(symbol, 'futures');
    if (found?.market === 'future') throw invalidInput(`${found.symbol} is a dated future, which pays no funding.`);
    return presentFunding(await listFunding(account, found, count), page);
  },
});

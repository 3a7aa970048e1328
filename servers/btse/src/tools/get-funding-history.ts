import { nameField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { countField, fundingOutput, presentFunding, venueTool } from '@marketglass/tools';
import { btse } from '@marketglass/venue-btse';

export const getFundingHistory = venueTool(btse, {
  name: 'btse_get_funding_history',
  title: 'BTSE funding history',
  description:
    'The latest `count` funding rates of one perpetual, or of each, newest first. A rate is the fraction that longs ' +
    "pay for one interval, annualised by the contract's current interval. No key needed.",
  routes: btse.routes.latestFunding,
  input: { symbol: nameField.optional(), count: countField(10, 500), ...pageInput },
  output: fundingOutput,
  example: { symbol: 'BTC-PERP' },
  async run({ symbol, count, ...page }, account) {
    return presentFunding(await account.latestFunding(symbol, count), page);
  },
});

import { type Prompt, type Resource, STATE_LIMITS } from '@marketglass/toolkit/server';
import { morningCheck } from '@marketglass/tools/prompts';

export const resources: Resource[] = [
  {
    uri: 'btse://markets',
    name: 'markets',
    description: "The first page of BTSE's markets with their 24-hour figures",
    tool: 'btse_get_market_summary',
  },
  { uri: 'btse://price/{symbol}', name: 'price', description: 'Last, mark and index price', tool: 'btse_get_price' },
  {
    uri: 'btse://account/{account_id}/summary',
    name: 'account_summary',
    description: 'Balances, positions and open orders of one account',
    tool: 'btse_account_overview',
  },
];

const symbol = { name: 'symbol', description: 'A market, such as BTC-PERP', default: 'BTC-PERP' };
const account = { name: 'account_id', description: 'An id from btse_list_accounts', default: 'default' };

export const prompts: Prompt[] = [
  {
    name: 'market_overview',
    description: 'Sum up the state of one market',
    arguments: [symbol, account],
    text:
      'With account_id {account_id}, call btse_market_snapshot for {symbol}, and btse_get_ohlcv for its last 24 hourly bars. ' +
      `Describe the price and its trend, the spread and depth, and who is paying funding. ${STATE_LIMITS}`,
  },
  {
    name: 'position_review',
    description: 'Review the risk of the positions in one market',
    arguments: [symbol, account],
    text:
      'With account_id {account_id}, call btse_position_risk and btse_account_overview for {symbol}. For each position give ' +
      `its size, profit, distance to liquidation and whether a stop covers it, the riskiest first. ${STATE_LIMITS}`,
  },
  {
    name: 'account_summary',
    description: 'Sum up one account',
    arguments: [account],
    text:
      'Call btse_account_overview with account_id {account_id}. Sum up its balances, free margin, positions and open ' +
      `orders, and point out each position without a stop. ${STATE_LIMITS}`,
  },
  morningCheck('btse'),
];

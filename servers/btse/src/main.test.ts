import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { btse } from '../test/support.ts';

/** The read tools of btse-mcp 0.1.5 that take account_id, with their other arguments. A star means required. */
const PEER_ARGUMENTS = {
  btse_get_market_summary: 'symbol',
  btse_get_price: 'symbol',
  btse_get_orderbook: 'symbol* depth',
  btse_get_trades: 'symbol* count',
  btse_get_ohlcv: 'symbol* resolution* start end',
  btse_get_funding_history: 'symbol count',
  btse_get_wallet_balance: 'wallet',
  btse_get_wallet_history: 'symbol count',
  btse_get_trade_history: 'symbol count',
  btse_get_positions: 'symbol',
  btse_get_account_fees: 'symbol',
  btse_get_leverage: 'symbol*',
  btse_get_risk_limit: 'symbol*',
  btse_get_open_orders: 'symbol',
  btse_get_order: 'order_id cl_order_id',
  btse_market_snapshot: 'symbol* orderbook_depth funding_count',
  btse_account_overview: 'symbol',
  btse_position_risk: 'symbol',
};

test("takes every call that btse-mcp's read tools take", async () => {
  const { tools } = await (await btse()).client.listTools();
  const others = ['btse_list_accounts', 'btse_get_portfolio', 'btse_get_pnl', 'btse_get_ledger'];
  expect(tools.map(({ name }) => name).sort()).toEqual([...others, ...Object.keys(PEER_ARGUMENTS)].sort());
  for (const { name, inputSchema } of tools.filter((tool) => tool.name in PEER_ARGUMENTS)) {
    const { properties, required = [] } = inputSchema;
    const ours = Object.keys(properties).map((key) => (required.includes(key) ? `${key}*` : key));
    const theirs = [...PEER_ARGUMENTS[name].split(' '), 'account_id'];
    expect(ours, name).toEqual(expect.arrayContaining(theirs));
    expect(required.length, name).toBe(theirs.filter((key) => key.endsWith('*')).length);
  }
});

test('serves the three resources', async () => {
  const { client } = await btse();
  const read = async (uri) => JSON.parse((await client.readResource({ uri })).contents[0].text);
  expect(await read('btse://markets')).toMatchObject({ total: 11, complete: true });
  expect(records((await read('btse://price/BTC%2FUSDT%3AUSDT')).tickers)).toMatchObject([{ symbol: 'BTC-PERP' }]);
  await expect(read('btse://price/50%')).rejects.toThrow('no market "50%"');
  expect(await read('btse://account/default/summary')).toMatchObject({ total_open_orders: 117 });
});

test("btse-mcp's three prompts take an account, and name only tools that exist", async () => {
  const { client } = await btse();
  const names = (await client.listTools()).tools.map(({ name }) => name);
  const { prompts } = await client.listPrompts();
  const released = ['market_overview', 'position_review', 'account_summary'];
  expect(prompts.map(({ name }) => name)).toEqual([...released, 'morning_check']);
  for (const name of released) {
    const { text } = (await client.getPrompt({ name, arguments: { account_id: 'second' } })).messages[0].content;
    expect(text).toContain('account_id second');
    expect(names).toEqual(expect.arrayContaining(text.match(/btse_\w+/g)));
  }
});

import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { blinkx, reply } from './support.ts';

const holding = (tradingsymbol, exchange) => ({ tradingsymbol, exchange, product: 'CNC', quantity: 1 });
const HOLDINGS = [holding('INFY-EQ', 'NSE'), holding('INFY', 'BSE'), holding('IDEA-BE', 'NSE')];

test.each([
  ['infy', ['INFY BSE', 'INFY-EQ NSE']],
  ['1594_NSE', ['INFY-EQ NSE']],
  ['1594', ['INFY-EQ NSE']],
  ['INFY.NS', ['INFY-EQ NSE']],
  ['INFY_BSE', ['INFY BSE']],
  ['IDEA', ['IDEA-BE NSE']],
])('the account filter %s finds its rows', async (symbol, expected) => {
  const { call } = await blinkx({ venue: ({ path }) => (path.endsWith('/holdings') ? reply(HOLDINGS) : undefined) });
  const { holdings } = await call('blinkx_get_holdings', { symbol });
  expect(records(holdings).map((row) => `${row.symbol} ${row.exchange}`)).toEqual(expected);
});

test.each([
  ['blinkx_get_orders', { symbol: 'LSE:INFY' }, /"LSE" is not an exchange/],
  ['blinkx_search_instruments', { query: 'BSE:INFY', exchange: 'NSE' }, /is on BSE, but exchange is NSE/],
  ['run_strategy', { code: 'pass', symbols: { INFY: '1594', 'INFY-EQ': '2885' } }, /ties "INFY" to two keys/],
  ['run_strategy', {}, /code is required/],
  ['run_strategy', { code: 'pass', code_file: 'a.py' }, /not both/],
  ['run_strategy', { code: 'pass', brokerage: 0, cost_pct: 0 }, /replace every charge/],
  ['run_strategy', { code: 'pass', brokerage: 0, broker_rules: false }, /turns off/],
  ['run_strategy', { code: 'pass', square_off_time: '3:20' }, /like 15:20/],
  ['run_strategy', { code: 'pass', replay_file: 'a.csv', replay_timeframe: '5m' }, /played as they are/],
  ['get_strategy_run', { run_id: 'a', tail: true, report: true }, /not both/],
])('%s refuses %j', async (tool, args, message) => {
  const { failure, requests } = await blinkx();
  expect(await failure(tool, args)).toMatchObject({ code: 'invalid_input', message: expect.stringMatching(message) });
  expect(requests).toEqual([]);
});

test('a search takes its exchange from the query when no other is given', async () => {
  const { instruments } = await (await blinkx()).call('blinkx_search_instruments', { query: 'BSE:INFY' });
  expect(records(instruments)).toMatchObject([{ exchange: 'BSE' }]);
});

test("an order's tag is kept, its variety is obeyed or refused, and tail takes no cursor", async () => {
  const { replay, call, failure } = await blinkx();
  const run = await replay(async ({ order }) => {
    for (const rest of [{ tag: 'mine' }, { variety: 'co' }, { variety: 'amo' }]) await order('BUY', rest);
  });
  expect(run.orders).toMatchObject([
    { status: 'filled', client_id: 'mine' },
    { status: 'rejected', message: expect.stringContaining('variety must be REGULAR or AMO') },
    { status: 'rejected', message: expect.stringContaining('only while the market is shut') },
  ]);
  const { run_id } = run;
  const { next_cursor: cursor } = await call('get_strategy_run', { run_id, limit: 1 });
  expect((await failure('get_strategy_run', { run_id, limit: 1, cursor, tail: true })).code).toBe('invalid_input');
});

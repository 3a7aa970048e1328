import { DAY, HOUR, isoTime } from '@marketglass/core/time';
import { timeframeOf } from '@marketglass/core/timeframe';
import { expect, test } from 'vitest';
import { ETHER_FUTURE } from '../src/simulator/markets.ts';
import { open, pick } from './harness.ts';

const NOW = Math.floor(Date.now() / HOUR) * HOUR;
const daysAgo = (days) => isoTime(NOW - days * DAY);
const WEEK = { start: NOW - 7 * DAY, end: NOW };

const page = (name, rows, cursor = '') => ({ [name]: rows, has_next: cursor !== '', cursor });
const walletPage = (data, after) => ({
  data,
  pagination: { next_uri: after ? `/v2/x?starting_after=${after}` : null },
});
const account = (uuid, currency, available, hold, platform) => ({
  uuid,
  currency,
  available_balance: { value: available },
  hold: { value: hold },
  platform,
});
const wallet = (id, currency, amount, name = `${currency} Wallet`) => ({ id, name, balance: { amount, currency } });
const transaction = (id, type, amount, days, status = 'completed') => ({
  id,
  type,
  status,
  amount: { amount, currency: 'USD' },
  created_at: daysAgo(days),
});
const fill = (entry_id, product_id, more) => ({
  entry_id,
  product_id,
  trade_time: daysAgo(1),
  trade_type: 'FILL',
  side: 'BUY',
  price: '2000',
  size: '3',
  size_in_quote: false,
  commission: '0.4',
  ...more,
});
const denied = () => Response.json({ error: 'PERMISSION_DENIED' }, { status: 403 });
const down = () => new Response('Down', { status: 500 });

test('money that two routes show is counted once', async () => {
  const { read } = await open({
    accounts: ({ cursor }) =>
      cursor
        ? page('accounts', [
            account('c', 'SOL', '5', '0'),
            account('f', 'USD', '70', '0', 'ACCOUNT_PLATFORM_CFM_CONSUMER'),
          ])
        : page('accounts', [account('a', 'USD', '100', '20'), account('b', 'ETH', '0.1', '0.2')], 'next'),
    wallets: walletPage([
      wallet('a', 'USD', '120'),
      wallet('b', 'ETH', '0.1'),
      wallet('s', 'ETH', '2', 'Staked ETH'),
      wallet('another-id', 'SOL', '5'),
    ]),
    balance_summary: {
      balance_summary: {
        total_usd_balance: { value: '190' },
        cfm_usd_balance: { value: '70' },
        unrealized_pnl: { value: '-4.5' },
      },
    },
  });
  expect(pick((await read('equity')).items, 'wallet', 'asset', 'quantity')).toEqual([
    ['spot', 'USD', 120],
    ['spot', 'ETH', 0.3],
    ['spot', 'SOL', 5],
    ['earn', 'ETH', 2],
    ['futures', 'USD', 65.5],
  ]);
});

test.each([
  ['denied to a key that may view are absent', denied, true, true],
  ['denied to a key that may not view are missing', denied, false, false],
  ['that fail are missing', down, true, false],
])('futures %s', async (_, balance_summary, can_view, complete) => {
  const { read } = await open({
    balance_summary,
    key_permissions: { can_view, can_trade: false, can_transfer: false },
  });
  expect(await read('equity')).toMatchObject({ complete, count: 4 });
});

test.each([
  ['DEFAULT', true],
  ['INTX', false],
])('international perpetuals are named for a %s portfolio', async (portfolio_type, complete) => {
  const { read } = await open({
    key_permissions: { can_view: true, can_trade: false, can_transfer: false, portfolio_type },
  });
  const warnings = [expect.stringMatching(/only its own portfolio.*international perpetuals are not read/)];
  expect(await read('positions')).toMatchObject({ complete, warnings });
});

test('each waiting status is asked for apart, and every kind of order is read', async () => {
  const limit = { base_size: '2', limit_price: '10' };
  const stop = (way) => ({ ...limit, stop_price: '11', stop_direction: `STOP_DIRECTION_STOP_${way}` });
  const kinds = [
    ['market_market_ioc', { quote_size: '50' }, ['market', null, 50, null, null, null]],
    ...['sor_limit_ioc', 'limit_limit_gtc', 'limit_limit_gtd', 'limit_limit_fok'].map((kind) => [
      kind,
      limit,
      ['limit', 2, null, 10, null, null],
    ]),
    ['stop_limit_stop_limit_gtc', stop('DOWN'), ['stop_limit', 2, null, 10, 11, null]],
    ['stop_limit_stop_limit_gtd', stop('UP'), ['take_profit_limit', 2, null, 10, 11, null]],
    ...['gtc', 'gtd'].map((until) => [
      `trigger_bracket_${until}`,
      { ...limit, stop_trigger_price: '8' },
      ['oco', 2, null, 10, null, 8],
    ]),
    ['twap_limit_gtd', limit, ['twap', 2, null, 10, null, null]],
    ['scaled_limit_gtc', { base_size: '2', orders: [] }, ['scaled', 2, null, null, null, null]],
    ['new_kind', limit, ['unknown_new_kind', 2, null, 10, null, null]],
  ];
  const orders = kinds.map(([kind, terms]) => ({
    order_id: kind,
    product_id: 'SOL-USD',
    side: 'SELL',
    status: 'OPEN',
    order_configuration: { [kind]: terms },
  }));
  const batch = ({ order_status }) => page('orders', order_status === 'OPEN' ? orders : orders.slice(0, 1));
  const { read, sentTo } = await open({ batch });
  const { items } = await read('openOrders');
  expect(pick(items, 'type', 'quantity', 'quoteQuantity', 'price', 'triggerPrice', 'stopLegPrice')).toEqual(
    kinds.map(([, , expected]) => expected),
  );
  expect(
    sentTo('batch')
      .map(({ query }) => query.order_status)
      .sort(),
  ).toEqual(['OPEN', 'PENDING', 'QUEUED']);
});

test('a filter takes a coin, a pair or a contract, and refuses an unlisted one', async () => {
  const { read, failure } = await open();
  const countOf = async (symbol) => (await read('openOrders', { symbol })).count;
  expect(await Promise.all(['BTC', 'btc-usd', 'SOL/USD', 'BIP-20DEC30-CDE'].map(countOf))).toEqual([2, 1, 0, 0]);
  expect(await failure('coinbase_openorders', { args: { symbol: 'NOPE/USD' } })).toMatchObject({ code: 'not_found' });
});

test('fills are in the base coin, on expired contracts too', async () => {
  const rows = [
    fill('a', 'ETH-EUR', { size: '500', size_in_quote: true }),
    fill('b', 'ET-26JAN24-CDE'),
    fill('c', 'ZZ-26JAN24-CDE'),
  ];
  const { read, sentTo } = await open({ fills: ({ cursor }) => ({ fills: cursor ? [] : rows, cursor: 'more' }) });
  const { items, complete, warnings } = await read('fills', WEEK);
  expect(pick(items, 'quantity', 'fee', 'feeCurrency')).toEqual([
    [0.25, 0.4, 'EUR'],
    [0.3, 0.4, 'USD'],
    [null, 0.4, 'USD'],
  ]);
  expect([complete, warnings[0]]).toEqual([false, expect.stringContaining('ZZ-26JAN24-CDE')]);
  expect(sentTo('fills').map(({ query }) => [query.start_sequence_timestamp, query.cursor])).toEqual([
    [daysAgo(7), undefined],
    [daysAgo(7), 'more'],
  ]);
});

test('the ledger reads each wallet back to the start, and takes fees from the fills', async () => {
  const pages = {
    first: walletPage(
      [
        transaction('late', 'send', '9', 0),
        transaction('t1', 'send', '-5', 1),
        transaction('t2', 'send', '-6', 2, 'pending'),
      ],
      't2',
    ),
    t2: walletPage(
      [transaction('t3', 'receive', '7', 3), transaction('t4', 'airdrop', '1', 4), transaction('t5', 'send', '8', 8)],
      't5',
    ),
  };
  const { read, sentTo } = await open({
    wallets: walletPage([wallet('emptied', 'USD', '0'), wallet('broken', 'SOL', '1')]),
    transactions: ({ starting_after = 'first' }, { path }) =>
      path.includes('broken') ? down() : pages[starting_after],
    fills: { fills: [fill('a', 'ETH-EUR')], cursor: '' },
  });
  const { items, complete, warnings } = await read('ledger', WEEK);
  expect(pick(items, 'type', 'asset', 'amount')).toEqual([
    ['withdrawal', 'USD', -5],
    ['deposit', 'USD', 7],
    ['other', 'USD', 1],
    ['fee', 'EUR', -0.4],
  ]);
  expect(complete).toBe(false);
  expect(warnings.join()).toMatch(/SOL transactions are missing.*1 USD of "airdrop"/);
  const sent = sentTo('transactions').filter(({ path }) => path.includes('emptied'));
  expect(sent.map(({ query }) => query.starting_after)).toEqual([undefined, 't2']);
});

test('a wallet that cannot be read is said to take its transactions with it', async () => {
  const { read } = await open({
    wallets: walletPage([wallet('a', 'USD', '0'), wallet('b', undefined, '1')]),
    transactions: walletPage([transaction('t', 'send', '1', 2)]),
  });
  const { complete, warnings } = await read('ledger', WEEK);
  expect(complete).toBe(false);
  expect(warnings).toContain('The transactions of the wallets that could not be listed are missing.');
});

test('a wallet whose pages repeat says from when it is whole', async () => {
  const { read } = await open({
    wallets: walletPage([wallet('a', 'USD', '0')]),
    transactions: walletPage([transaction('t', 'send', '1', 2)], 't'),
  });
  expect(await read('ledger', WEEK)).toMatchObject({ complete: false, wholeFrom: NOW - 2 * DAY + 1 });
});

const position = (product_id, side, number_of_contracts) => ({ product_id, side, number_of_contracts });
const futuresFill = (id, symbol, days, side, size, price) =>
  fill(id, symbol, { trade_time: daysAgo(days), side, size, price });

function withFutures(fills, positions, transactions = []) {
  return open({
    wallets: walletPage([wallet('a', 'USD', '0')]),
    transactions: walletPage(transactions),
    fills: { fills, cursor: '' },
    positions: { positions },
  });
}

test('the profit of futures comes from the fills, oldest contract first, and a cash sweep is no profit', async () => {
  const { symbol } = ETHER_FUTURE;
  const fills = [
    futuresFill('d', symbol, 1, 'SELL', '3', '2300'),
    futuresFill('c', symbol, 2, 'SELL', '3', '2200'),
    futuresFill('b', symbol, 3, 'BUY', '2', '2100'),
    futuresFill('a', symbol, 40, 'BUY', '2', '2000'),
  ];
  const sweep = transaction('t', 'derivatives_settlement', '-900', 1);
  const { call, sentTo } = await withFutures(fills, [position(symbol, 'SHORT', '2')], [sweep]);
  // A contract is 0.1 ETH: 0.1 × (2 × 200 + 1 × 100), and then 0.1 × 1 × 200. Three fills of the week paid 0.4 each.
  const expected = { realized_pnl: 70, fees_paid: 1.2, net_pnl: 68.8, withdrawals: 0, complete: true };
  expect(await call('coinbase_get_pnl', { period: '7d' })).toMatchObject(expected);
  expect(sentTo('fills').at(-1).query).toMatchObject({ product_types: 'FUTURE', start_sequence_timestamp: isoTime(0) });
});

const expired = `ET-${new Date(NOW - 3 * DAY)
  .toUTCString()
  .slice(5, 16)
  .replace(/ (\w+) \d\d/, '$1')
  .toUpperCase()}-CDE`;

test.each([
  ['a perpetual was held', [], [position('BIP-20DEC30-CDE', 'LONG', '1')], [], 'funding on BIP-20DEC30-CDE'],
  ['a fill is lost', [futuresFill('a', ETHER_FUTURE.symbol, 1, 'SELL', '1', '9')], [], [], 'do not add up'],
  ['a contract expired', [futuresFill('a', expired, 5, 'BUY', '1', '9')], [], [], 'held to expiry'],
  ['cash was swept with no fill', [], [], [transaction('t', 'derivatives_settlement', '5', 1)], 'lists no fill'],
])('profit is incomplete when %s', async (_, fills, positions, transactions, warning) => {
  const { call } = await withFutures(fills, positions, transactions);
  const { realized_pnl, complete, warnings } = await call('coinbase_get_pnl', { period: '7d' });
  expect([realized_pnl, complete, warnings[0]]).toEqual([0, false, expect.stringContaining(warning)]);
});

test('a liquidation price is where the spare margin is used up', async () => {
  const held = { ...position(ETHER_FUTURE.symbol, 'SHORT', '4'), current_price: '2000' };
  // The simulated account may lose 900 dollars, and the short is 0.4 ETH.
  expect((await (await withFutures([], [held])).read('positions')).items).toMatchObject([{ liquidationPrice: 4250 }]);
});

test('candles are paged whole', async () => {
  const { read, sentTo } = await open();
  const range = { timeframe: timeframeOf(HOUR), start: NOW - 700 * HOUR, end: NOW };
  expect(await read('candles', { symbol: 'ETH/USD', ...range })).toMatchObject({ complete: true, count: 700 });
  expect(sentTo('candles').length).toBeGreaterThan(2);
});

import { HOUR } from '@marketglass/core/time';
import { isOfRoute, namesIn, recording } from '@marketglass/testing/bitget-recordings';
import { records } from '@marketglass/testing/results';
import { afterEach, expect, test, vi } from 'vitest';
import server from '../src/main.ts';
import { as, bitget } from './support.ts';

const BTC = { symbol: 'BTCUSDT' };
const BTC_PERPETUAL = { symbol: 'BTC/USDT:USDT' };
const ratio = (value) => expect.closeTo(value, 4);
const openOrder = (id, expected) => ['get_open_orders', BTC_PERPETUAL, 'orders', [{ id, status: 'open', ...expected }]];
const ledger = (...rows) => ['get_ledger', { period: '7d' }, 'entries', rows];

/** For each recording: the tool, its arguments, the table, and the rows that must be in it. */
// biome-ignore format: one recording a line
const READINGS = {
  'v2-mix-account-bill': ledger({ type: 'funding', amount: -0.004992 }, { type: 'fee', amount: -0.222012 }),
  'v2-mix-account-bill.transfer': ledger({ type: 'transfer', amount: -11.64958799 }),
  'v2-spot-account-bills': ledger({ type: 'transfer', amount: -11.64958799 }),
  'v2-spot-wallet-deposit-records': ledger({ type: 'deposit', asset: 'BTC', amount: 0.0003 }),
  'v2-spot-wallet-withdrawal-records': ledger({ type: 'withdrawal', amount: -10 }),
  'v3-account-deposit-records': ledger({ type: 'deposit', amount: 30 }),
  'v3-account-withdrawal-records': ledger({ type: 'withdrawal', amount: -30 }),
  'v3-account-funding-financial-records': ledger({ type: 'transfer', wallet: 'funding', amount: -30 }),
  'v3-account-financial-records.MARGIN': ledger({ type: 'trade', amount: 0.00531168 }, { type: 'fee', amount: -0.00000531 }),
  'v3-account-financial-records.funding-fee': ledger({ type: 'funding', amount: -0.31399125 }),
  'v3-account-financial-records.trades': ledger({ type: 'realized_pnl', amount: 10 }, { type: 'fee', amount: -0.354 }, { type: 'fee', amount: -0.36 }),
  'v3-account-financial-records.empty': ['get_pnl', { period: '7d' }, 'pnl', [{ complete: true, net_pnl: 0 }]],
  'v2-mix-market-account-long-short': ['get_long_short_ratio', { ...BTC, kind: 'accounts' }, 'ratios', [{ time: '2025-09-23T05:05:00Z', ratio: ratio(3.4189) }]],
  'v2-mix-market-position-long-short': ['get_long_short_ratio', { ...BTC, kind: 'positions' }, 'ratios', [{ time: '2025-09-23T04:55:00Z', ratio: ratio(1.0222) }]],
  'v2-mix-market-long-short': ['get_long_short_ratio', { ...BTC, kind: 'overall' }, 'ratios', [{ time: '2025-09-23T05:00:00Z', ratio: ratio(3.4504) }]],
  'v2-mix-market-contracts.COIN-FUTURES': ['search_markets', { query: 'BTC/USD:BTC' }, 'markets', [{ symbol: 'BTCUSD_CM' }]],
  'v3-market-instruments.COIN-FUTURES': ['search_markets', { query: 'btc' }, 'markets', [{ symbol: 'BTCUSD_CM', market: 'perpetual', min_quote_quantity: 1, min_quantity: null, price_step: 0.1, funding_hours: 8 }, { symbol: 'BTCCMZ26', market: 'future', expires_at: '2026-12-25T08:00:00Z' }]],
  'v3-position-current-position.COIN-FUTURES': ['get_positions', {}, 'positions', [{ symbol: 'BTCUSD_CM', market: 'perpetual', value: 1200, quantity: 0.0192, unrealized_pnl: 0.0008, currency: 'BTC' }, { symbol: 'BTCCMZ26', market: 'future', value: 600 }]],
  'v3-trade-history-orders.COIN-FUTURES': ['get_order_history', {}, 'orders', [{ id: '9', quote_quantity: 120, quantity: expect.closeTo(0.00142264, 8), filled: expect.closeTo(0.00142264, 8), fee: expect.closeTo(0.00142264 * 0.0002, 11), fee_currency: 'BTC' }]],
  'v3-trade-history-orders.hedge': ['get_order_history', { start: '2025-06-01' }, 'orders', [{ id: '1322441400976261120', side: 'sell', position_side: 'long', reduce_only: true, quantity: 0.0001, fee: 0.00642032 }]],
  'v3-trade-history-orders.one-way': ['get_order_history', {}, 'orders', [{ id: '1001', side: 'sell', position_side: null, reduce_only: false }, { id: '1002', side: 'buy', position_side: 'short', reduce_only: true }]],
  'v3-trade-unfilled-strategy-orders.tpsl': openOrder('1330984742276198400', { side: 'sell', type: 'stop_limit', trigger_price: 114000, price: 113000, position_side: 'long' }),
  'v3-trade-unfilled-strategy-orders.trailing_stop': openOrder('2001', { side: 'sell', type: 'trailing_stop', quantity: 0.01, callback_pct: 2, trigger_price: 65000 }),
  'v3-trade-unfilled-strategy-orders.oco': openOrder('2002', { side: 'sell', type: 'oco', quantity: 0.01, price: 70000, trigger_price: 55000 }),
  'v3-trade-unfilled-strategy-orders.iceberg': openOrder('2003', { side: 'buy', type: 'iceberg', quantity: 0.01, price: 58000, slice_quantity: 0.002 }),
  'v3-trade-unfilled-strategy-orders.twap': openOrder('2004', { side: 'buy', type: 'twap', quantity: 0.01, duration_minutes: 60 }),
  'v2-mix-account-accounts.cross-loss': ['get_balances', {}, 'balances', [{ wallet: 'usdt_futures', total: 8500, available: 800, unrealized_pnl: -1500 }]],
};

afterEach(() => vi.useRealTimers());

test('every recording of a route that a tool reads has a reading', () => {
  const routes = server.tools.flatMap((tool) => tool.routes);
  expect(Object.keys(READINGS).sort()).toEqual(namesIn(routes, 'replies', 'bitget').sort());
});

test.each(Object.entries(READINGS))('%s', async (name, [tool, args, key, expected]) => {
  const body = recording(name);
  // The history tools reach back 90 days, so the clock is set to the time of the recording.
  // A ledger's rows may be much older than its reply.
  const rowTime = tool === 'get_ledger' && /"(?:cTime|createdTime|ts)":"(\d+)"/.exec(JSON.stringify(body))[1];
  vi.useFakeTimers({ toFake: ['Date'], now: rowTime ? +rowTime + HOUR : body.requestTime });
  const category = name.endsWith('COIN-FUTURES') ? 'COIN-FUTURES' : 'USDT-FUTURES';
  const isAsked = ({ path, query }) =>
    isOfRoute(name, path) &&
    (query.category ?? query.productType ?? category) === category &&
    name.endsWith(query.type ?? '');
  const venue = (request) => (isAsked(request) ? Response.json(body) : undefined);
  const { call } = await as(name.startsWith('v3') ? 'unified' : 'classic', { venue });
  const rows = records((await call(`bitget_${tool}`, args))[key]);
  for (const row of expected) expect(rows).toContainEqual(expect.objectContaining(row));
});

test('every recorded error has its meaning', async () => {
  const meanings = {};
  for (const { http, body } of recording('errors')) {
    const venue = ({ path }) => (path.endsWith('long-short') ? Response.json(body, { status: http }) : undefined);
    const { call, failure } = await bitget({ venue });
    meanings[body.code] =
      body.code === '40054'
        ? (await call('bitget_get_long_short_ratio', BTC)).warnings.join()
        : (await failure('bitget_get_long_short_ratio', BTC)).code;
  }
  expect(meanings).toEqual({
    40054: expect.stringContaining('lists BTCUSDT but has no accounts figures'),
    25000: 'venue_unavailable',
    25001: 'venue_unavailable',
    25003: 'venue_unavailable',
    25004: 'rate_limited',
    25620: 'permission',
  });
});

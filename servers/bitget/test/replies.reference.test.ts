import { existsSync, readFileSync } from 'node:fs';
import { referencePath } from '@marketglass/testing/reference';
import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { bitget, refuse, reply } from './support.ts';

const example = (name) => referencePath('bitget', `${name}.json`);
const read = (name) => JSON.parse(readFileSync(example(name), 'utf8'));

/**
 * Answers from the examples. Account lists are those of spot and USDT futures alone. The coin-margined examples show
 * contracts that Bitget has withdrawn, and are not served.
 */
const serving = (mode = 'classic') =>
  bitget({
    venue({ path, query }) {
      const name = path.slice('/api/'.length).replaceAll('/', '-');
      if (name === 'v3-account-settings' && mode === 'classic') return refuse('40084');
      const category = query.productType ?? query.category ?? 'USDT-FUTURES';
      if (category === 'COIN-FUTURES' && name.includes('market')) return reply([]);
      const isOther =
        (category !== 'USDT-FUTURES' && !name.includes('market')) || query.tpslType || query.planType === 'track_plan';
      if (isOther && /^v2-mix-order/.test(name)) return Response.json(read('v2-mix-order-empty'));
      if (isOther)
        return /^v3-(trade-unfilled-orders|position)/.test(name)
          ? reply({ list: [] })
          : Response.json(read('empty-list'));
      const file = [`${name}.${query.planType ?? category}`, name].find((one) => existsSync(example(one)));
      return Response.json(read(file ?? 'empty-list'));
    },
  });

const rowsOf = async (tool, args, key, mode = 'classic') =>
  records((await (await serving(mode)).call(`bitget_${tool}`, args))[key]);
const BTC = { symbol: 'BTCUSDT' };
const PERPETUAL = { symbol: 'BTCUSDT', market: 'perpetual' };
// The examples' own ratio, 1.2, fits neither their shares nor the venue's real replies.
const RATIO = { time: '2024-04-25T04:50:00Z', long: 0.01, short: 0.12, ratio: 0.0833333333333 };
const FUTURES_TICKER = {
  ...PERPETUAL,
  last: 90216.3,
  bid: 90216.3,
  ask: 90216.4,
  high: 94477.8,
  low: 89350.1,
  change_pct: -2.605,
  volume: 50772.839,
  quote_volume: 4667820987.88478,
  mark_price: 90216.4,
  index_price: Number('90247.5410266912815894'),
  funding_rate: 0.000047,
  open_interest: 27606.0718,
};

// biome-ignore format: one example a line
test.each([
  ['search_markets', { query: 'BTC/USDT', market: 'spot' }, 'markets', [{ ...BTC, base: 'BTC', quote: 'USDT', status: 'online', price_step: 0.01, quantity_step: 0.000001, min_value_usdt: 1, maker_fee: 0.002, taker_fee: 0.002, listed_at: '2018-07-24T17:46:00Z' }]],
  ['search_markets', { query: 'BTC/USDT:USDT' }, 'markets', [{ ...PERPETUAL, status: 'normal', price_step: 0.1, quantity_step: 0.001, min_quantity: 0.001, min_value_usdt: 5, maker_fee: 0.0002, taker_fee: 0.0006, max_leverage: 125, funding_hours: 8 }]],
  ['search_markets', { query: 'BTC/USDC:USDC' }, 'markets', [{ symbol: 'BTCPERP', quote: 'USDC', market: 'perpetual' }]],
  ['get_tickers', BTC, 'tickers', [{ ...BTC, market: 'spot', last: 34413.1, high: 37775.65, low: 34413.1, change_pct: 0.069, volume: 0, quote_volume: 0 }]],
  ['get_tickers', { symbol: 'BTC/USDT:USDT' }, 'tickers', [FUTURES_TICKER]],
  ['get_tickers', { market: 'futures' }, 'tickers', [FUTURES_TICKER]],
  ['get_order_book', { ...BTC, depth: 2 }, 'bids', [{ price: 34567, quantity: 0.2917 }, { price: 34566.85, quantity: 0.0145, cumulative: 0.3062 }]],
  ['get_order_book', { ...BTC, market: 'futures', depth: 2 }, 'asks', [{ price: 26347.5, quantity: 0.25 }, { price: 26348, quantity: 0.16, cumulative: 0.41 }]],
  ['get_trades', { ...BTC, limit: 1 }, 'trades', [{ id: '1', time: '2021-05-27T06:34:42.536Z', side: 'buy', price: 2.38735, quantity: 2470.6224 }]],
  ['get_trades', { ...BTC, market: 'futures', limit: 1 }, 'trades', [{ id: '1', time: '2021-07-24T08:52:56.464Z', side: 'sell', price: 29990.5, quantity: 0.0166 }]],
  ['get_funding_rates', BTC, 'funding', [{ ...BTC, time: '2025-03-27T08:00:00Z', rate: 0.000068, interval_hours: 8, annualized_pct: 7.446, min_rate: -0.003, max_rate: 0.003 }]],
  ['get_funding_history', { ...BTC, start: '2023-09-26T08:00', end: '2023-09-28' }, 'funding', [{ time: '2023-09-27T01:00:00Z', rate: 0.0005, annualized_pct: 54.75 }, { time: '2023-09-26T08:00:00Z', rate: 0.000013 }]],
  ['get_open_interest', BTC, 'open_interest', [{ ...PERPETUAL, quantity: 34278.06, mark_price: 90216.4, value: 3092443172.184 }]],
  ['get_long_short_ratio', { ...BTC, kind: 'accounts' }, 'ratios', [RATIO]],
  ['get_long_short_ratio', { ...BTC, kind: 'positions' }, 'ratios', [RATIO]],
  ['get_long_short_ratio', { ...BTC, kind: 'overall' }, 'ratios', [RATIO]],
  ['get_long_short_ratio', { ...BTC, kind: 'taker_volume' }, 'ratios', [RATIO]],
  ['get_positions', {}, 'positions', [{ ...PERPETUAL, side: 'long', quantity: 0.01, entry_price: 25000, mark_price: 25100, liquidation_price: 24144.112416180698, value: 251, unrealized_pnl: 1, leverage: 20, margin_mode: 'isolated', currency: 'USDT', break_even_price: 24778.97, take_profit: 3, stop_loss: 2 }]],
  ['get_balances', {}, 'balances', [{ wallet: 'funding', asset: 'USDT', total: 326, available: 326, locked: 0 }, { wallet: 'usdt_futures', asset: 'BTC', total: 1.2 }, { wallet: 'usdt_futures', asset: 'USDT', total: 10582.90265771, available: 10580.56434289, margin: 57.77, locked: 0.31876482, transferable: 10572.92904289 }]],
  ['get_open_orders', {}, 'orders', [
    { id: '2222222', client_id: 'xxxxxxx', ...BTC, market: 'spot', side: 'buy', type: 'limit', status: 'open', price: 34829.12, quantity: 1, filled: 0, created_at: '2021-06-03T05:12:28Z' },
    { id: '123', symbol: 'ETHUSDT', side: 'buy', type: 'stop_limit', status: 'open', price: 1900, trigger_price: 1901, quantity: 1, position_side: 'long', reduce_only: false, take_profit: 2002, stop_loss: 1820 },
    { id: '121211212122', symbol: 'TRXUSDT', market: 'spot', side: 'buy', type: 'stop_limit', status: 'open', price: 0.041572, trigger_price: 0.041572, quantity: 151 },
    { id: '1190384645049036801', client_id: '1190384645074202625', symbol: 'BLURUSDT', market: 'perpetual', side: 'buy', type: 'limit', price: 0.15, quantity: 40, filled: 0, position_side: null },
    { id: '1272849518383902721', symbol: 'BNBUSDT', side: 'sell', type: 'take_profit_limit', price: 634.59, trigger_price: 634.59, quantity: null, whole_position: true, reduce_only: true },
  ]],
])('%s %j', async (tool, args, key, expected) => {
  expect(await rowsOf(tool, args, key)).toMatchObject(expected);
});

test("the classic wallets' values", async () => {
  expect((await rowsOf('get_balances', {}, 'wallets')).slice(0, 2)).toEqual([
    { wallet: 'spot', usdt_value: 326883.9190752508 },
    { wallet: 'futures', usdt_value: 280108.5038089838 },
  ]);
});

// biome-ignore format: one example a line
test.each([
  ['get_positions', 'positions', [{ ...PERPETUAL, side: 'long', quantity: 119.2068, entry_price: 108674, mark_price: 118097, liquidation_price: 43099.9, unrealized_pnl: 1124573.04243999, leverage: 3, margin_mode: 'cross', margin: 4701531.84941582 }]],
  ['get_balances', 'balances', [{ wallet: 'funding', asset: 'BGB', total: 0.01 }, { wallet: 'funding', asset: 'USDT', total: 0.04 }, { wallet: 'unified', asset: 'BGB', total: 1.15582129, usd_value: 4.94618029 }, { wallet: 'unified', asset: 'USDT', total: 6.19300826, available: 6.19300826, locked: 0 }]],
  ['get_open_orders', 'orders', [{ id: '111111111111111111', ...PERPETUAL, side: 'buy', type: 'limit', status: 'open', price: 45000, quantity: 0.01, filled: 0, position_side: 'long', created_at: '2024-10-29T07:25:25.663Z' }]],
])('unified %s', async (tool, key, expected) => {
  expect(await rowsOf(tool, {}, key, 'unified')).toMatchObject(expected);
});

test("a unified long's bracket is a sell at its stop-loss", async () => {
  const venue = ({ path, query }) =>
    path.endsWith('strategy-orders') && query.type === 'tpsl'
      ? Response.json(read('v3-trade-unfilled-strategy-orders'))
      : undefined;
  const { call } = await bitget({ venue, env: { BITGET_API_KEY: 'bg_demo_unified' } });
  expect(records((await call('bitget_get_open_orders')).orders)[0]).toMatchObject({
    id: '111111111111111111',
    side: 'sell',
    type: 'stop_market',
    status: 'open',
    price: null,
    trigger_price: 90000,
    take_profit: 110000,
    quantity: 0.01,
  });
});

// biome-ignore format: one example a line
test.each([
  ['v2-spot-market-candles', 'spot', '4h', { time: '2026-06-04T08:00:00Z', open: 63597, high: 63907.28, low: 62201.32, close: 62549.48, volume: 2369.995972, quote_volume: 149106737.85213357 }],
  ['v2-mix-market-candles', 'futures', '5m', { time: '2023-09-27T17:30:00Z', open: 26210.5, high: 26210.5, low: 26194.5, close: 26194.5 }],
  ['v2-spot-market-history-candles', 'spot', '4h', { time: '2022-06-30T16:00:00Z', open: 37834.5, high: 37849.5, low: 37773.5, close: 37773.5 }],
  ['v2-mix-market-history-candles', 'futures', '4h', { time: '2023-06-25T16:00:00Z', open: 27176.93, high: 27177.43, low: 27166.93, close: 27177.43, volume: 2990.08, quote_volume: 81246917.3294 }],
])('%s', async (name, market, timeframe, expected) => {
  const { call } = await bitget({ venue: ({ path }) => (path.endsWith('candles') ? Response.json(read(name)) : undefined) });
  const page = await call('bitget_get_candles', { ...BTC, market, timeframe, start: expected.time, limit: 1 });
  expect(records(page.candles)).toEqual([expected]);
});

test('the two different bars that the example gives for one time are a gap', async () => {
  const { call } = await bitget({
    venue: ({ path }) => (path.endsWith('candles') ? Response.json(read('v2-spot-market-history-candles')) : undefined),
  });
  const page = await call('bitget_get_candles', {
    ...BTC,
    timeframe: '4h',
    start: '2022-05-31T16:00:00Z',
    end: '2022-05-31T20:00:00Z',
  });
  expect(page).toMatchObject({
    candles: { rows: [] },
    complete: false,
    warnings: expect.arrayContaining([expect.stringMatching(/two different bars/)]),
  });
});

test('every example error has its code', async () => {
  const codes = {};
  for (const { http, body } of read('errors')) {
    const { failure } = await bitget({ venue: () => Response.json(body, { status: http }) });
    const { code } = await failure('bitget_get_tickers', { market: 'spot' });
    codes[code] = [...(codes[code] ?? []), body.code];
  }
  expect(codes).toEqual({
    rate_limited: ['429'],
    invalid_input: ['00001', '40053', '400172'],
    auth: ['40006', '40008', '40009', '40012', '40037'],
    permission: ['40014', '40018', '40084', '40085'],
    not_found: ['40034', '40309'],
    venue_unavailable: ['40200'],
  });
});

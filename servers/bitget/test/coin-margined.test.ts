import { DAY, isoTime } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { as, bitget, on, reply } from './support.ts';

const PERPETUAL = { symbol: 'BTC/USD:BTC' };
const NOW = `${Date.now() - 60_000}`;
const TICKER = {
  symbol: 'BTCUSD_CM',
  lastPrice: '80010',
  markPrice: '80000',
  price24hPcnt: '0.02',
  volume24h: '150',
  turnover24h: '12000000',
  openInterest: '4000000',
};

test('the perpetual and the dated future are listed from v3, with their least size in USD', async () => {
  const { call, requests } = await bitget();
  const sizes = {
    settle: 'BTC',
    quantity_step: null,
    min_quantity: null,
    min_quote_quantity: 1,
    quote_quantity_step: 1,
  };
  const markets = records((await call('bitget_search_markets', { query: 'btc', market: 'futures' })).markets);
  expect(markets).toMatchObject([
    { symbol: 'BTCCMZ27', market: 'future', expires_at: '2027-12-31T08:00:00Z', ...sizes },
    { symbol: 'BTCPERP', settle: 'USDC' },
    { symbol: 'BTCUSDT', settle: 'USDT', min_quote_quantity: null },
    { symbol: 'BTCUSD_CM', market: 'perpetual', funding_hours: 8, ...sizes },
  ]);
  expect(requests.filter(({ query }) => query.productType === 'COIN-FUTURES')).toEqual([]);
});

test('all tickers hold both, and only the perpetual has funding', async () => {
  const { call } = await bitget();
  const coinMargined = (table) => records(table).filter(({ symbol }) => symbol.includes('CM'));
  expect(coinMargined((await call('bitget_get_tickers', { market: 'futures' })).tickers)).toMatchObject([
    { symbol: 'BTCCMZ27', market: 'future', funding_rate: null },
    { symbol: 'BTCUSD_CM', market: 'perpetual', funding_rate: expect.any(Number) },
  ]);
  expect(coinMargined((await call('bitget_get_funding_rates')).funding)).toMatchObject([
    { symbol: 'BTCUSD_CM', interval_hours: 8 },
  ]);
});

// biome-ignore format: one route a line
test.each([
  ['tickers', 'tickers', [TICKER], 'tickers', { last: 80010, change_pct: 2, volume: 150, quote_volume: 12000000, open_interest: 50 }],
  ['order_book', 'orderbook', { a: [[80100, 801]], b: [[80000, 2000]] }, 'bids', { price: 80000, quantity: 0.025 }],
  ['trades', 'fills', [{ execId: '5', ts: NOW, side: 'sell', price: '50000', size: '100' }], 'trades', { id: '5', price: 50000, quantity: 0.002 }],
  ['open_interest', 'open-interest', { list: [{ symbol: 'BTCUSD_CM', openInterest: '2000000' }] }, 'open_interest', { quantity: 25, value: 2000000 }],
])('get_%s turns USD into coins', async (tool, route, data, key, expected) => {
  const replies = { '/api/v3/market/tickers': [TICKER], [`/api/v3/market/${route}`]: data };
  const { call, requests } = await bitget({ venue: ({ path }) => replies[path] && reply(replies[path]) });
  expect(records((await call(`bitget_get_${tool}`, PERPETUAL))[key])).toMatchObject([expected]);
  expect(requests.find(({ path }) => path.endsWith(route)).query).toMatchObject({ symbol: 'BTCUSD_CM', category: 'COIN-FUTURES' });
});

test.each([
  ['1h', '1H', 'last', undefined],
  ['1d', '1Dutc', 'mark', 'mark'],
])('old %s candles come whole from v3, on UTC boundaries', async (timeframe, interval, price_type, type) => {
  const { call, requests } = await bitget();
  const page = await call('bitget_get_candles', {
    ...PERPETUAL,
    timeframe,
    price_type,
    start: '2021-01-01',
    limit: 250,
  });
  expect([page.complete, records(page.candles).length, records(page.candles)[0].time]).toEqual([
    true,
    250,
    '2021-01-01T00:00:00Z',
  ]);
  const { path, query } = requests.at(-1);
  expect([path, query.interval, query.type]).toEqual(['/api/v3/market/history-candles', interval, type]);
});

test('the latest candles and 60 days of funding come from v3', async () => {
  const { call, requests } = await bitget();
  expect(
    records((await call('bitget_get_candles', { symbol: 'BTCUSD_CM', timeframe: '1h', limit: 5 })).candles),
  ).toHaveLength(5);
  expect(requests.at(-1).path).toBe('/api/v3/market/candles');
  const end = Math.floor(Date.now() / DAY) * DAY;
  const funding = await call('bitget_get_funding_history', { ...PERPETUAL, start: isoTime(end - 60 * DAY), end });
  expect(funding).toMatchObject({ total: 180, complete: true });
  expect(requests.at(-1)).toMatchObject({ path: '/api/v3/market/history-fund-rate', query: { cursor: '2' } });
});

const SHARED = { category: 'COIN-FUTURES', symbol: 'BTCUSD_CM', orderId: '1', side: 'buy', createdTime: NOW };
const ORDER = { ...SHARED, orderType: 'limit', price: '50000', qty: '1000' };
const POSITION = {
  ...SHARED,
  marginCoin: 'BTC',
  marginMode: 'crossed',
  posSide: 'short',
  total: '3000',
  avgPrice: '50000',
  markPrice: '40000',
  liquidationPrice: '0',
  unrealisedPnl: '0.015',
};

// biome-ignore format: one row a line
test.each([
  ['positions', 'current-position', POSITION, 'positions', { market: 'perpetual', quantity: 0.075, value: 3000, unrealized_pnl: 0.015, currency: 'BTC' }],
  ['positions', 'current-position', { ...POSITION, symbol: 'BTCCMZ27' }, 'positions', { market: 'future', value: 3000 }],
  ['open_orders', 'unfilled-orders', { ...ORDER, orderStatus: 'partially_filled', cumExecQty: '250', avgPrice: '50000' }, 'orders', { quantity: 0.02, quote_quantity: 1000, filled: 0.005 }],
  ['open_orders', 'strategy-orders', { ...SHARED, type: 'iceberg', qty: '1000', icebergParams: [{ qtyPerOrder: '100' }] }, 'orders', { quantity: null, quote_quantity: 1000, slice_quote_quantity: 100 }],
  ['order_history', 'history-orders', { ...ORDER, orderStatus: 'filled', cumExecQty: '1000', avgPrice: '40000' }, 'orders', { quantity: 0.025, quote_quantity: 1000, filled: 0.025 }],
  ['fills', 'fills', { ...SHARED, execId: '2', execPrice: '40000', execQty: '1000' }, 'fills', { quantity: 0.025, quote_quantity: 1000 }],
])("get_%s reads the account's %s in USD", async (tool, route, row, key, expected) => {
  const { call } = await as('unified', on(route, ({ query }) => (query.category === 'COIN-FUTURES' ? reply({ list: [row] }) : undefined)));
  const rows = records((await call(`bitget_get_${tool}`, { symbol: row.symbol }))[key]);
  const found = rows.find((one) => tool !== 'open_orders' || one.id === '1');
  expect({ quantity: null, ...found }).toMatchObject(expected);
});

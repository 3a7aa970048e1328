// One small run, worked by hand, and what a trader asks of it.
import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { chartOf, leanResult, leanTrade, order, SPY, withFiles } from './support.ts';

const IBM = { value: 'IBM', id: 'IBM R735QTJ8XC9X', securityType: 1 };
const STALE = 'Warning: fill at stale price (01/09/2024 16:00:00 America/New_York)';
const path = 'run.json';

// An order's id is its day, counted from the start of 2024.
const ORDERS = [
  order(1, SPY, [[10, 100, 1]], { tag: 'Breakout' }),
  order(10, IBM, [[-5, 50, 1]], { tag: `Fade - ${STALE}` }),
  order(20, SPY, [[-4, 110, 1]], { tag: 'Target' }),
  order(35, IBM, [[5, 62, 1]], { tag: 'Margin Call' }),
  order(40, SPY, [[-3, 95, 2]], { tag: 'Stop' }),
  order(65, SPY, [[1, 99, 1]], { tag: 'breakout again' }),
];
const RUN = {
  ...leanResult(ORDERS, [
    leanTrade(ORDERS[0], ORDERS[2], { profitLoss: 40, totalFees: 2, mae: -8, mfe: 44 }),
    leanTrade(ORDERS[1], ORDERS[3], { profitLoss: -60, totalFees: 2, mae: -60, mfe: 5 }),
    leanTrade(ORDERS[0], ORDERS[4], { profitLoss: -15, totalFees: 2, mae: -90, mfe: 33 }),
  ]),
  orders: ORDERS,
  charts: {
    'Strategy Equity': chartOf('Equity', {
      '2024-01-01': 1000,
      '2024-01-31': 1050,
      '2024-02-29': 966,
      '2024-03-10': 970,
    }),
  },
};

const columns = (table, ...names) => records(table).map((row) => names.map((name) => row[name]));

test('net profit by symbol, side and tag, with the margin call and the stale fill', async () => {
  const { call } = await withFiles({ [path]: RUN });
  const analysis = await call('analyze_backtest_orders', { path });
  expect(analysis).toMatchObject({ closed_net_pnl: -41, margin_calls: 1, stale_fills: 1 });
  expect(columns(analysis.pnl_by_symbol, 'symbol', 'net_pnl').flat()).toEqual(['IBM', -62, 'SPY', 21]);
  expect(columns(analysis.pnl_by_side, 'side', 'net_pnl').flat()).toEqual(['short', -62, 'long', 21]);
  expect(columns(analysis.pnl_by_tag, 'tag', 'net_pnl').flat()).toEqual(['Fade', -62, 'Breakout', 21]);
  expect(columns(analysis.pnl_by_exit_tag, 'tag', 'net_pnl').flat()).toEqual([
    'Margin Call',
    -62,
    'Target',
    38,
    'Stop',
    -17,
  ]);
  expect(columns(analysis.incidents, 'kind', 'symbol', 'first_order_id')).toEqual([
    ['margin_call', 'IBM', '35'],
    ['stale_fill', 'IBM', '10'],
  ]);

  const cut = await call('analyze_backtest_orders', { path, top: 1 });
  const ranked = ['pnl_by_symbol', 'pnl_by_underlying', 'pnl_by_tag', 'pnl_by_exit_tag', 'incidents', 'worst_trades'];
  for (const name of ranked) expect(cut[name].rows, name).toEqual(analysis[name].rows.slice(0, 1));
});

test('one month, and one symbol in it', async () => {
  const { call, failure } = await withFiles({ [path]: RUN });
  const february = { path, from: '2024-02', to: '2024-02' };
  expect(await call('analyze_backtest_orders', february)).toMatchObject({
    equity_change: -84,
    return_pct: -8,
    account_gross_pnl: -75,
    account_fees: 3,
    total_orders: 2,
    volume: 595,
    margin_calls: 1,
    stale_fills: 0,
  });
  const spy = await call('analyze_backtest_orders', { ...february, symbol: 'spy' });
  expect(spy).toMatchObject({ equity_change: null, closed_trades: 1, closed_net_pnl: -17, margin_calls: 0 });
  expect(columns(spy.open_positions, 'symbol', 'quantity')).toEqual([['SPY', 3]]);
  expect((await call('analyze_backtest_orders', { path, symbol: 'SPX' })).warnings.join()).toMatch(/Nothing .* "SPX"/);
  expect((await failure('analyze_backtest_orders', { path, from: '2024-03', to: '2024-01' })).message).toMatch(/Swap/);
});

test('trades are sorted and filtered, and orders are found by tag', async () => {
  const { call } = await withFiles({ [path]: RUN });
  const profits = async (args) => columns((await call('read_backtest_trades', { path, ...args })).trades, 'pnl').flat();
  expect(await profits({ sort: 'worst', limit: 2 })).toEqual([-60, -15]);
  expect(await profits({ sort: 'best' })).toEqual([40, -15, -60]);
  expect(await profits({ sort: 'mae' })).toEqual([-15, -60, 40]);
  expect(await profits({ sort: 'mfe', limit: 1 })).toEqual([40]);
  expect(await profits({ sort: 'longest', direction: 'long' })).toEqual([-15, 40]);
  expect(await profits({ tag: 'stop' })).toEqual([-15]);
  const { next_cursor: cursor } = await call('read_backtest_trades', { path, sort: 'worst', limit: 2 });
  expect(await profits({ sort: 'worst', limit: 2, cursor })).toEqual([40]);
  expect(columns((await call('read_backtest_orders', { path, tag: 'BREAKOUT' })).orders, 'id').flat()).toEqual([
    '1',
    '65',
  ]);
});

test('holdings at the end of a day, at an instant and at the end of the run', async () => {
  const { call } = await withFiles({ [path]: RUN });
  const held = async (at) =>
    columns((await call('read_backtest_holdings', { path, at })).holdings, 'symbol', 'quantity', 'cost').flat();
  expect(await held('2024-01-20')).toEqual(['SPY', 6, 600, 'IBM', -5, -250]);
  expect(await held('2024-01-20T14:59:59Z')).toEqual(['SPY', 10, 1000, 'IBM', -5, -250]);
  expect(await held('2023-12-31')).toEqual([]);
  expect(await held()).toEqual(['SPY', 4, 399]);
});

test('what a source cannot tell is null or refused', async () => {
  const { orders, ...summary } = RUN;
  const { call, failure } = await withFiles({
    'bare.json': leanResult([ORDERS[0]], []),
    'summary.json': { ...summary, statistics: { 'Total Orders': '6' } },
    'alone/events.json': ORDERS[0].events,
    'orders.csv': 'Time,Symbol,Price,Quantity,Type,Status\n2024-01-02T21:00:00Z,SPY,100,1,Limit,Filled',
  });
  expect(await call('analyze_backtest_orders', { path: 'bare.json' })).toMatchObject({
    margin_calls: 0,
    stale_fills: null,
  });
  expect(await call('analyze_backtest_orders', { path: 'summary.json' })).toMatchObject({
    total_orders: 6,
    closed_trades: 3,
    account_gross_pnl: -35,
    volume: null,
    symbols_left_open: null,
    margin_calls: null,
    complete: false,
  });
  expect((await failure('analyze_backtest_orders', { path: 'summary.json', symbol: 'SPY' })).message).toMatch(
    /is a summary/,
  );
  const byTag = { path: 'alone/events.json', tag: 'Breakout' };
  expect((await call('read_backtest_orders', byTag)).warnings.join()).toMatch(/have no tags, and are left out/);
  expect((await failure('read_backtest_trades', byTag)).message).toMatch(/holds no tags/);
  expect((await failure('read_backtest_holdings', { path: 'orders.csv', at: '2024-01-03' })).message).toMatch(
    /needs fill times/,
  );
});

test('400 rows of every table still fit one result', async () => {
  const orders = Array.from({ length: 900 }, (_, index) => {
    const value = `S${index % 300}`;
    const fill = [index < 600 && index >= 300 ? -1 : 1, 100 + (index % 7)];
    return order(index + 1, { value, id: `${value} 2T`, securityType: 1 }, [fill], { tag: `${index} `.repeat(40) });
  });
  const analysis = await (await withFiles({ [path]: orders })).call('analyze_backtest_orders', { path, top: 400 });
  expect(analysis.pnl_by_symbol.rows.length).toBeGreaterThan(100);
  expect(analysis.warnings).toContainEqual(expect.stringMatching(/^pnl_by_tag shows \d+ of 300 rows/));
});

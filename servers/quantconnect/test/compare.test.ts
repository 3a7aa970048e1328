import { records } from '@marketglass/testing/results';
import { BACKTEST_EXAMPLE, DEMO_PROJECT } from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, test, vi } from 'vitest';
import { chartOf, order, quantconnect, SPY, withFiles, wordsIn } from './support.ts';

// The SVG stands in for the PNG, so that its words can be read.
vi.mock('@marketglass/charts/png', () => ({ toPng: async (svg) => Buffer.from(svg) }));

const IBM = { value: 'IBM', id: 'IBM R735QTJ8XC9X', securityType: 1 };
/** Local data gives a share another id than the cloud does. */
const LOCAL_SPY = { ...SPY, id: 'SPY 2T' };

const run = (orders, equity, accountCurrency = 'USD') => ({
  orders,
  statistics: {},
  algorithmConfiguration: { accountCurrency },
  charts: { 'Strategy Equity': chartOf('Equity', equity) },
});

// An order's id is its day, counted from the start of 2024. The runs share February and March.
const LONG = run(
  [
    ...[order(2, SPY, [[10, 50, 1]]), order(3, SPY, [[-10, 90, 1]])],
    ...[order(35, SPY, [[10, 100, 1]]), order(45, SPY, [[-10, 110, 1]])],
    ...[order(62, IBM, [[5, 20, 1]]), order(70, IBM, [[-5, 18, 1]])],
  ],
  { '2024-01-01': 1000, '2024-01-31': 2000, '2024-02-29': 2200, '2024-03-31': 1980 },
);
const late = order(35, LOCAL_SPY, [
  [4, 100.25, 1],
  [6, 101.5],
]);
for (const event of late.events) event.time += 30;
const SHORT = run([late, order(45, LOCAL_SPY, [[-10, 110, 1]])], {
  '2024-02-01': 500,
  '2024-02-29': 525,
  '2024-03-31': 525,
  '2024-04-30': 5000,
});

test('two runs are compared over the dates that both cover: returns, profit and fills', async () => {
  const { raw } = await withFiles({ 'long.json': LONG, 'short.json': SHORT });
  const result = await raw('compare_backtests', { paths: ['long.json', 'short.json'], generate_chart: true });
  const compared = result.structuredContent;
  expect(compared).toMatchObject({
    common_start: '2024-02-01T00:00:00Z',
    common_end: '2024-03-31T00:00:00Z',
    pnl_basis: 'after_fees',
    fills: { matched: 2, identical: 1, only_a: 2, only_b: 0, price_gap_bps: 50, delay_seconds: 15 },
  });
  expect(records(compared.returns)).toMatchObject([
    { backtest: 'a', return_pct: -1, max_drawdown_pct: 10, start_equity: 2000 },
    { backtest: 'b', return_pct: 5, max_drawdown_pct: 0, start_equity: 500 },
  ]);
  expect(records(compared.monthly_returns)).toMatchObject([
    { month: '2024-02', a: 10, b: 5, difference: -5 },
    { month: '2024-03', a: -10, b: 0, difference: 10 },
  ]);
  expect(records(compared.pnl_by_symbol)).toMatchObject([
    { symbol: 'IBM', a: -12, b: 0, difference: 12 },
    { symbol: 'SPY', a: 98, b: 88, difference: -10 },
  ]);
  expect(records(compared.pnl_by_month)).toMatchObject([
    { month: '2024-02', difference: -10 },
    { month: '2024-03', difference: 12 },
  ]);
  expect(records(compared.differing_fills)).toMatchObject([
    { symbol: 'SPY', side: 'buy', differs_in: 'time, price', a_price: 100, b_price: 101, b_quantity: 10 },
    { symbol: 'IBM', side: 'buy', differs_in: 'only in a' },
    { symbol: 'IBM', side: 'sell', differs_in: 'only in a' },
  ]);
  expect(wordsIn(result)).toMatch(/a: long\.json · b: short\.json.*2024-02-01 to 2024-03-31.*after fees \(USD\)/s);
});

test('what cannot be compared is null, and said', async () => {
  const { orders, ...summary } = SHORT;
  const inEuros = LONG.orders.map((one) => ({
    ...one,
    priceCurrency: 'EUR',
    lastFillTime: one.time,
    events: undefined,
  }));
  const { call, failure } = await withFiles({
    'long.json': LONG,
    'short.json': SHORT,
    'summary.json': { ...summary, statistics: { 'Total Orders': '2' } },
    'euros.json': { ...LONG, orders: inEuros, algorithmConfiguration: { accountCurrency: 'EUR' } },
    'later.json': run([], { '2025-01-01': 1, '2025-02-01': 2 }),
  });
  const compare = (...names) => call('compare_backtests', { paths: names.map((name) => `${name}.json`) });

  const euros = await compare('short', 'euros');
  expect(euros.pnl_basis).toBe('before_fees');
  expect(euros.pnl_by_symbol.columns).not.toContain('difference');
  expect(records(euros.pnl_by_symbol)).toContainEqual(
    expect.objectContaining({ symbol: 'SPY', currency: 'EUR', a: null, b: 100 }),
  );

  const thinned = await compare('long', 'summary');
  expect(thinned).toMatchObject({ fills: null, pnl_basis: null, complete: false });
  expect(records(thinned.returns).map(({ approximate }) => approximate)).toEqual([false, true]);

  const three = await compare('long', 'short', 'euros');
  expect(records(three.returns).map(({ return_pct }) => return_pct)).toEqual([-1, 5, -1]);
  expect(three).toMatchObject({
    fills: null,
    warnings: expect.arrayContaining([expect.stringMatching(/two runs at a time/)]),
  });

  expect(await compare('long', 'later')).toMatchObject({ common_start: null, returns: { rows: [] }, fills: null });
  const drawn = await failure('compare_backtests', { paths: ['long.json', 'later.json'], generate_chart: true });
  expect(drawn.message).toMatch(/no date in common/);
});

test("a live algorithm is compared with its backtest by the latest deployment's fills alone", async () => {
  const { call } = await quantconnect();
  const compared = await call('compare_backtests', {
    backtests: [BACKTEST_EXAMPLE, { project_id: DEMO_PROJECT, live: true }],
  });
  const { deploy_id: algorithm_id, launched_at } = await call('read_live_algorithm', { project_id: DEMO_PROJECT });
  const filled = await call('read_live_orders', { project_id: DEMO_PROJECT, algorithm_id, status: 'filled', limit: 1 });
  expect(compared).toMatchObject({ common_start: launched_at, complete: false });
  expect(compared.fills.matched + compared.fills.only_b).toBe(filled.total);
});

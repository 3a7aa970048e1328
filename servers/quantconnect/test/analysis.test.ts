import { records } from '@marketglass/testing/results';
import {
  BACKTEST_EXAMPLE,
  DEMO_LARGE,
  DEMO_PROJECT,
  DEMO_VARIANT,
} from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, test } from 'vitest';
import { order, quantconnect, SPY, sent, withFiles } from './support.ts';

const ES = { value: 'ES20H20', id: 'ES VMKLFZIH2MTD', securityType: 5 };
const WHEAT = { value: 'ZW14H24', id: 'ZW YGT6HGVF2SQP', securityType: 5 };
const EURUSD = { value: 'EURUSD', id: 'EURUSD 8G', securityType: 4 };
const USDJPY = { value: 'USDJPY', id: 'USDJPY 8G', securityType: 4 };
const CALL = { value: 'SPY   240119C00470000', id: 'SPY 32DXB05B77PLY|SPY R735QTJ8XC9X', securityType: 2 };
const YEN = { priceCurrency: 'JPY' };

async function analyse(orders, args = {}, result = {}) {
  const { call } = await withFiles({ 'run.json': { orders, ...result } });
  const { trades } = await call('read_backtest_trades', { path: 'run.json', multipliers: args.multipliers });
  return { ...(await call('analyze_backtest_orders', { path: 'run.json', ...args })), trades: records(trades) };
}

test('a future has its multiplier: 2 ES from 3000.25 to 3010.5 make 1,025', async () => {
  expect(await analyse([order(1, ES, [[2, 3000.25, 4.3]]), order(2, ES, [[-2, 3010.5, 4.3]])])).toMatchObject({
    gross_pnl: 1025,
    volume: 601075,
    total_fees: 8.6,
    complete: true,
    trades: [{ symbol: 'ES20H20', direction: 'long', quantity: 2, pnl: 1025, fees: 8.6 }],
  });
});

test('an unknown multiplier is said and not assumed, and can be given', async () => {
  const orders = [order(1, WHEAT, [[-1, 6.1]]), order(2, WHEAT, [[1, 6]])];
  expect(await analyse(orders)).toMatchObject({
    gross_pnl: null,
    volume: null,
    winning_trades: 1,
    complete: false,
    warnings: [expect.stringMatching(/multiplier of ZW is unknown/)],
  });
  expect(await analyse(orders, { multipliers: { zw: 5000 } })).toMatchObject({ gross_pnl: 500, complete: true });
});

test('a coin-margined contract has no profit figure', async () => {
  const inverse = { value: 'BTCUSD', id: 'BTCUSD 18R', securityType: 11 };
  const analysis = await analyse([order(1, inverse, [[1, 40000]]), order(2, inverse, [[-1, 41000]])]);
  expect(analysis).toMatchObject({
    gross_pnl: null,
    complete: false,
    warnings: [expect.stringMatching(/coin-margined/)],
  });
});

test('forex profit is in the quote currency, and two currencies are never added', async () => {
  const euros = [order(1, EURUSD, [[10_000, 1.0851]]), order(2, EURUSD, [[-10_000, 1.08755]])];
  const yen = [order(3, USDJPY, [[-1000, 150.2]], YEN), order(4, USDJPY, [[1000, 149.7]], YEN)];
  expect(await analyse(euros)).toMatchObject({ gross_pnl: 24.5, currency: 'USD' });
  const both = await analyse([...euros, ...yen]);
  expect(both).toMatchObject({
    gross_pnl: null,
    complete: false,
    warnings: [expect.stringMatching(/no currency rates/)],
  });
  expect(records(both.by_currency)).toEqual([
    { currency: 'USD', volume: 21726.5, gross_pnl: 24.5 },
    { currency: 'JPY', volume: 299900, gross_pnl: 500 },
  ]);
});

test("profit in another currency than the account's is not checked against LEAN's", async () => {
  const orders = [order(1, USDJPY, [[-1000, 150.2]], YEN), order(2, USDJPY, [[1000, 149.7]], YEN)];
  const result = {
    statistics: { 'Total Fees': '$0.00' },
    totalPerformance: { tradeStatistics: { totalProfitLoss: '3.34' } },
  };
  const { lean_comparison, ...analysis } = await analyse(orders, {}, result);
  expect(analysis).toMatchObject({
    gross_pnl: 500,
    currency: 'JPY',
    account_gross_pnl: 3.34,
    account_currency: 'USD',
    warnings: [],
  });
  expect(records(lean_comparison)).toContainEqual({ figure: 'gross_pnl', ours: 500, lean: 3.34, matches: null });
});

test("partial fills are lots in time order, a canceled order's included, and fees follow LEAN's rule", async () => {
  const analysis = await analyse([
    order(1, SPY, [
      [60, 100, 1, 1],
      [40, 101, 0.5, 3],
    ]),
    order(2, SPY, [[10, 99, 2]], { status: 5, quantity: 50 }),
    order(3, SPY, [[-130, 102, 4, 4]]),
  ]);
  expect(analysis.trades).toMatchObject([
    { quantity: 60, entry_price: 100, pnl: 120, fees: 5 },
    { quantity: 10, entry_price: 99, pnl: 30, fees: 2 },
    { quantity: 40, entry_price: 101, pnl: 40, fees: 0 },
  ]);
  expect(analysis).toMatchObject({ gross_pnl: 190, total_fees: 7.5, closed_trade_fees: 7 });
  expect(records(analysis.open_positions)).toMatchObject([{ direction: 'short', quantity: 20, average_price: 102 }]);
});

test('a part fill with no events is left out and said', async () => {
  const partial = order(1, SPY, [[10, 99]], { status: 2, events: undefined });
  expect(await analyse([partial])).toMatchObject({ complete: false, total_fees: null, symbols_left_open: 0 });
});

test('fractions leave no crumb behind, and half a cent rounds to even', async () => {
  const orders = [order(1, SPY, [[0.1, 100]]), order(2, SPY, [[0.2, 100.175]]), order(3, SPY, [[-0.3, 100.25]])];
  expect(await analyse(orders)).toMatchObject({ symbols_left_open: 0, trades: [{ pnl: 0.02 }, { pnl: 0.02 }] });
});

test.each(['with', 'without'])('an assigned call closes at 0 and delivers shares, %s events', async (kind) => {
  const assignment = order(3, CALL, [[1, 0]], { type: 6, price: 470 });
  assignment.events.push({ ...assignment.events[0], symbol: SPY.id, fillQuantity: -100, fillPrice: 470 });
  const orders = [order(1, SPY, [[100, 465]]), order(2, CALL, [[-1, 2.5]]), assignment];
  const analysis = await analyse(orders.map((one) => (kind === 'with' ? one : { ...one, events: undefined })));
  expect(analysis.trades).toMatchObject([
    { symbol: CALL.value, exit_price: 0, pnl: 250 },
    { symbol: 'SPY', exit_price: 470, pnl: 500 },
  ]);
  expect(analysis).toMatchObject({ symbols_left_open: 0, total_fees: kind === 'with' ? 0 : null });
});

test('slippage, months, symbols and the extreme trades, worked by hand', async () => {
  const quote = (bidPrice, askPrice) => ({ orderSubmissionData: { bidPrice, askPrice } });
  const analysis = await analyse([
    order(1, SPY, [[10, 100.1]], quote(99, 100)),
    order(2, SPY, [[-5, 199.4]], quote(200, 201)),
    order(3, SPY, [[-5, 90.1, 0, 35]]),
  ]);
  expect(records(analysis.slippage)).toEqual([
    { type: 'market', fills: 2, mean_bps: 20, cost: 4, spread_bps: 37.5, spread_cost: 7.5 },
  ]);
  expect(records(analysis.pnl_by_month)).toEqual([
    { month: '2024-01', trades: 1, wins: 1, gross_pnl: 496.5, fees: 0, net_pnl: 496.5 },
    { month: '2024-02', trades: 1, wins: 0, gross_pnl: -50, fees: 0, net_pnl: -50 },
  ]);
  expect(records(analysis.pnl_by_symbol)).toEqual([
    { symbol: 'SPY', trades: 2, wins: 1, gross_pnl: 446.5, fees: 0, net_pnl: 446.5 },
  ]);
  expect([records(analysis.best_trades), records(analysis.worst_trades)]).toMatchObject([
    [{ pnl: 496.5 }],
    [{ pnl: -50 }],
  ]);
});

test("a difference from LEAN's figure is flagged", async () => {
  const orders = [order(1, SPY, [[1, 10]]), order(2, SPY, [[-1, 12]])];
  const result = { statistics: {}, totalPerformance: { tradeStatistics: { totalProfitLoss: '3' } } };
  expect((await analyse(orders, {}, result)).warnings).toEqual([
    expect.stringMatching(/differ from LEAN's on gross_pnl/),
  ]);
});

test("a cloud backtest agrees with the simulated engine's own books, is drawn, and is fetched once", async () => {
  const { raw, call, requests } = await quantconnect();
  const { structuredContent: analysis, content } = await raw('analyze_backtest_orders', {
    ...BACKTEST_EXAMPLE,
    top: 2,
    generate_chart: true,
  });
  expect(records(analysis.lean_comparison).map((row) => row.matches)).toEqual(Array(7).fill(true));
  expect(records(analysis.rejections)).toMatchObject([{ orders: analysis.by_status.rejected }]);
  expect(analysis.warnings).toContain('pnl_by_symbol shows 2 of 5 rows.');
  expect(content[1]).toMatchObject({ type: 'image', mimeType: 'image/png' });
  const fetched = requests.length;
  const { trades, total } = await call('read_backtest_trades', {
    ...BACKTEST_EXAMPLE,
    symbol: 'ibm',
    from: '2022-03',
    to: '2022-03',
  });
  expect(new Set(records(trades).map((trade) => `${trade.symbol} ${trade.exit_time.slice(0, 7)}`))).toEqual(
    new Set(['IBM 2022-03']),
  );
  expect([total, requests.length]).toEqual([trades.rows.length, fetched]);
});

test('compare_backtests finds the first differing order without fetching all 10,000', async () => {
  const { call, requests } = await quantconnect();
  const ids = [BACKTEST_EXAMPLE.backtest_id, DEMO_VARIANT, DEMO_LARGE, BACKTEST_EXAMPLE.backtest_id];
  const compared = await call('compare_backtests', { project_id: DEMO_PROJECT, backtest_ids: ids });
  expect(records(compared.parameters)).toEqual([{ parameter: 'take_profit_percent', a: '2', b: '4', c: '1', d: '2' }]);
  expect(records(compared.statistics)[3]).toEqual({
    statistic: 'Total Orders',
    a: '640',
    b: '610',
    c: '10000',
    d: '640',
  });
  expect(records(compared.backtests).map((row) => row.same_orders)).toEqual([null, false, false, true]);
  expect(sent(requests, 'backtests/orders/read').filter((body) => body.backtestId === DEMO_LARGE)).toHaveLength(2);
});

test('compare_backtests names the order, what differs in it, and a run that ends early', async () => {
  const first = order(1, SPY, [[1, 10]]);
  const second = order(2, SPY, [[-1, 12]]);
  const { call } = await withFiles({
    'a.json': [first, second],
    'b.json': [first, order(2, SPY, [[-2, 12]])],
    'c.json': [first],
  });
  const compared = await call('compare_backtests', { backtests: [{ path: 'a.json' }, 'b.json', 'c.json'] });
  expect(records(compared.backtests).slice(1)).toMatchObject([
    { first_different_order: 2, differs_in: 'quantity' },
    { first_different_order: 2, differs_in: 'one has no more orders' },
  ]);
  expect(records(compared.diverging_orders).map((row) => [row.backtest, row.quantity])).toEqual([
    ['a', 1],
    ['b', 2],
    ['a', 1],
  ]);
});

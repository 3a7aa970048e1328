import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { leanResult, leanTrade, order, SPY, withFiles } from './support.ts';

const GBPJPY = { value: 'GBPJPY', id: 'GBPJPY 8G', securityType: 4 };
const WHEAT = { value: 'ZW14H24', id: 'ZW YGT6HGVF2SQP', securityType: 5 };
const put = (strike) => ({
  value: `SPY   240119P00${strike}000`,
  id: `SPY${strike} 32DXB05B77PLY|${SPY.id}`,
  securityType: 2,
});
const YEN = { priceCurrency: 'JPY' };
const path = 'run.json';

/** The summary and the trades of a result that has no events file. */
async function open(orders, trades) {
  const { call } = await withFiles({ [path]: leanResult(orders, trades) });
  return {
    call,
    analyse: (args = {}) => call('analyze_backtest_orders', { path, ...args }),
    trades: async (args = {}) => records((await call('read_backtest_trades', { path, ...args })).trades),
    held: async (at) => call('read_backtest_holdings', { path, at }),
  };
}

test("yen, an unknown future and their fees are in the account's currency, from LEAN's trades", async () => {
  const orders = [
    order(1, GBPJPY, [[1000, 180]], YEN),
    order(2, GBPJPY, [[-1000, 183]], YEN),
    order(3, WHEAT, [[-1, 6]]),
    order(4, WHEAT, [[1, 6.1]]),
  ];
  const { analyse, trades } = await open(orders, [
    leanTrade(orders[0], orders[1], { profitLoss: 20, totalFees: 4, mae: -5, mfe: 26 }),
    leanTrade(orders[2], orders[3], { profitLoss: -500, totalFees: 6, mae: -750, mfe: 50 }),
  ]);
  expect(await trades()).toMatchObject([
    {
      pnl: 3000,
      currency: 'JPY',
      fees: 4,
      fee_currency: 'USD',
      net_pnl: null,
      account_pnl: 20,
      account_net_pnl: 16,
      mae: -5,
      mfe: 26,
    },
    { pnl: -500, currency: 'USD', fees: 6, net_pnl: -506, account_pnl: null, mae: -750, mfe: 50 },
  ]);
  const analysis = await analyse();
  expect(analysis).toMatchObject({ closed_net_pnl: -490, closed_net_currency: 'USD', gross_pnl: null, volume: null });
  expect(records(analysis.pnl_by_month)).toEqual([
    { month: '2024-01', trades: 2, wins: 1, gross_pnl: -480, fees: 10, net_pnl: -490, currency: 'USD' },
  ]);
  expect(records(analysis.pnl_by_underlying)).toMatchObject([
    { underlying: 'ZW', net_pnl: -506 },
    { underlying: 'GBPJPY', net_pnl: 16 },
  ]);
  expect(records(analysis.pnl_by_side)).toMatchObject([
    { side: 'short', net_pnl: -506 },
    { side: 'long', net_pnl: 16 },
  ]);
});

test("an algorithm's own grouping is followed: its average price is no split, and its MAE of 0 is unknown", async () => {
  const orders = [order(1, SPY, [[10, 100]]), order(2, SPY, [[10, 60]]), order(3, SPY, [[-20, 90]])];
  const whole = { entryPrice: 80, quantity: 20, profitLoss: 200, totalFees: 3, mae: 0, mfe: 0 };
  const { analyse, trades } = await open(orders, [leanTrade(orders[0], orders[2], whole)]);
  const [only, ...others] = await trades();
  expect([only, others]).toMatchObject([{ quantity: 20, pnl: 200, entry_order_id: '1', exit_order_id: '3' }, []]);
  expect(only).not.toHaveProperty('mae');
  const analysis = await analyse();
  expect(analysis).toMatchObject({ closed_trades: 1, winning_trades: 1, splits: { rows: [] } });
  expect(records(analysis.lean_comparison)).toContainEqual({
    figure: 'closed_trades',
    ours: 2,
    lean: 1,
    matches: false,
  });
});

test('a list that lacks some of the trades that LEAN counted does not stand for them all', async () => {
  const orders = [order(1, SPY, [[2, 100]]), order(2, SPY, [[-1, 110]]), order(3, SPY, [[-1, 95]])];
  const result = leanResult(orders, [leanTrade(orders[0], orders[1], { profitLoss: 10, mae: -1, mfe: 12 })]);
  result.totalPerformance.tradeStatistics = { totalNumberOfTrades: 2, totalProfitLoss: 5 };
  const { call } = await withFiles({ [path]: result });
  expect(records((await call('read_backtest_trades', { path })).trades)).toMatchObject([
    { pnl: 10, mfe: 12 },
    { pnl: -5, mfe: null },
  ]);
});

test('a split that LEAN applied gives its profit, and holdings in the new shares', async () => {
  // 101 shares at 300 become 151 at 200, and half a share is paid out in cash.
  const orders = [order(1, SPY, [[101, 300]]), order(10, SPY, [[-100, 210]])];
  const restated = { entryPrice: 200, profitLoss: 1000, mae: -50, mfe: 1200 };
  const { analyse, held } = await open(orders, [leanTrade(orders[0], orders[1], restated)]);
  const analysis = await analyse();
  expect(analysis).toMatchObject({ gross_pnl: 1000, winning_trades: 1 });
  expect(records(analysis.splits)).toMatchObject([{ symbol: 'SPY', status: 'applied', ratio: 1.5 }]);
  expect(records(analysis.open_positions)).toMatchObject([{ direction: 'long', quantity: 51, average_price: 200 }]);
  const between = await held('2024-01-05');
  expect([records(between.holdings), between.complete]).toMatchObject([[{ quantity: 101 }], false]);
});

test.each([
  ['within days', 5, true, ['unadjusted']],
  ['with no trades of LEAN to tell by', 5, false, ['unknown']],
  ['over a year, as a share can fall', 370, true, []],
])('a price that falls to a quarter %s', async (_, day, isReported, statuses) => {
  const orders = [order(1, SPY, [[10, 400]]), order(day, SPY, [[-10, 100]])];
  const { analyse } = await open(orders, isReported ? [leanTrade(orders[0], orders[1], { profitLoss: -3000 })] : []);
  const { splits, warnings } = await analyse();
  expect(records(splits).map(({ status }) => status)).toEqual(statuses);
  expect(warnings.filter((warning) => warning.includes('as at a split'))).toHaveLength(statuses.length);
});

test("a combo's legs are one trade, unless they are asked for apart", async () => {
  const leg = (id, strike, quantity, price, combo) =>
    order(id, put(strike), [[quantity, price]], { type: 8, groupOrderManager: { id: combo } });
  const orders = [
    ...[leg(1, 470, -2, 3, 1), leg(2, 465, 2, 2, 1)],
    ...[leg(3, 470, 2, 1, 2), leg(4, 465, -2, 0.75, 2)],
    // Only one of these three spreads is closed.
    ...[leg(5, 460, 3, 5, 3), leg(6, 455, -3, 3, 3)],
    ...[leg(7, 460, -1, 4, 4), leg(8, 455, 1, 2.5, 4)],
  ];
  const { analyse, trades } = await open(orders, []);
  const symbol = `${put(470).value} / ${put(465).value}`;
  expect(await trades()).toMatchObject([
    { symbol, direction: 'short', quantity: 2, entry_price: 1, exit_price: 0.25, pnl: 150, legs: 2, partial: null },
    { direction: 'long', quantity: 1, entry_price: 2, exit_price: 1.5, pnl: -50, partial: true },
  ]);
  expect((await trades({ legs: true })).map(({ pnl }) => pnl)).toEqual([400, -250, -100, 50]);
  const analysis = await analyse();
  expect(analysis).toMatchObject({ closed_trades: 4, winning_trades: 2, closed_spreads: 2, winning_spreads: 1 });
  expect(records(analysis.worst_trades)).toMatchObject([{ pnl: -50 }]);
  expect(records(analysis.pnl_by_underlying)).toEqual([{ underlying: 'SPY', trades: 2, wins: 1, gross_pnl: 100 }]);
  expect(records(analysis.pnl_by_side).map(({ side }) => side)).toEqual(['credit_spread', 'debit_spread']);
  expect(analysis.pnl_by_symbol.rows).toHaveLength(4);
  expect(records((await analyse({ legs: true })).worst_trades)).toMatchObject([{ pnl: -250 }, { pnl: -100 }]);
});

test("a covered call's shares and contract are one unit", async () => {
  const call = { ...put(470), value: 'SPY   240119C00470000' };
  const combo = (id) => ({ type: 8, groupOrderManager: { id } });
  const orders = [
    ...[order(1, SPY, [[200, 465]], combo(1)), order(2, call, [[-2, 5]], combo(1))],
    ...[order(3, SPY, [[-200, 468]], combo(2)), order(4, call, [[2, 6]], combo(2))],
  ];
  expect(await (await open(orders, [])).trades()).toMatchObject([
    { direction: 'long', quantity: 2, entry_price: 460, exit_price: 462, pnl: 400 },
  ]);
});

test("a trades CSV gives LEAN's trades, with a hundredfold assignment corrected", async () => {
  // The account is in yen, at 100 to the dollar, so the pair's profit is rightly 100 times what its prices give.
  const rows = [
    'Entry Time,Symbols,Exit Time,Direction,Entry Price,Exit Price,Quantity,P&L,Fees,MAE,MFE,Drawdown,IsWin,Order Ids',
    '2024-01-02T15:00:00Z,EURUSD,2024-01-03T15:00:00Z,Buy,1.1,1.1002,1000,20,2,-3.5,25,5,1,"\t1,2"',
    '2024-01-04T15:00:00Z,QQQ,2024-02-03T15:00:00Z,Sell,100,108,100,-80000,1,-90000,500,5,0,"\t3,4"',
  ];
  const { call } = await withFiles({ 'trades.csv': rows.join('\n') });
  const { trades, warnings } = await call('read_backtest_trades', { path: 'trades.csv', sort: 'worst' });
  expect(records(trades)).toMatchObject([
    { symbol: 'QQQ', direction: 'short', pnl: -800, net_pnl: -801, mae: -900, exit_order_id: '4' },
    { symbol: 'EURUSD', direction: 'long', pnl: 20, net_pnl: 18, mae: -3.5, entry_order_id: '1' },
  ]);
  expect(warnings.join()).toMatch(/100 times/);
  const analysis = await call('analyze_backtest_orders', { path: 'trades.csv' });
  expect(analysis).toMatchObject({
    closed_net_pnl: -783,
    total_orders: null,
    volume: null,
    total_fees: null,
    complete: false,
  });
  expect(records(analysis.pnl_by_month).map(({ net_pnl }) => net_pnl)).toEqual([18, -801]);
});

test("an old result's trades are dated by LEAN, since its orders have no fill times", async () => {
  const orders = [
    order(1, SPY, [[1, 100]], { type: 4, events: undefined }),
    order(5, SPY, [[-1, 110]], { events: undefined }),
  ];
  const reported = leanTrade(orders[0], orders[1], { profitLoss: 10, entryTime: '2024-01-02T14:30:00Z' });
  const { call } = await withFiles({ [path]: { ...leanResult([], [reported]), orders } });
  const { trades, warnings } = await call('read_backtest_trades', { path });
  expect(records(trades)).toMatchObject([{ entry_time: '2024-01-02T14:30:00Z', exit_time: '2024-01-05T15:00:00Z' }]);
  expect(warnings.join()).not.toMatch(/when orders were created/);
});

test("a trades CSV's index option that closed at 0 has no profit, since it may have settled for cash", async () => {
  const rows = [
    'Entry Time,Symbols,Exit Time,Direction,Entry Price,Exit Price,Quantity,P&L,Fees,MAE,MFE,Drawdown,IsWin,Order Ids',
    '2024-01-02T15:00:00Z,SPX   240119C04750000,2024-01-03T15:00:00Z,Buy,20,25,1,500,2,-10,500,5,1,"\t1,2"',
    '2024-01-04T15:00:00Z,SPX   240119C04700000,2024-01-19T21:00:00Z,Buy,50,0,1,-5000,1,-5000,900,5,0,"\t3,4"',
  ];
  const { call } = await withFiles({ 'trades.csv': rows.join('\n') });
  const { trades, warnings, complete } = await call('read_backtest_trades', { path: 'trades.csv' });
  expect(records(trades)).toMatchObject([
    { pnl: 500, net_pnl: 498 },
    { pnl: null, net_pnl: null, exit_price: null },
  ]);
  expect([complete, warnings.join()]).toEqual([false, expect.stringMatching(/cash settlement.*null/)]);
  expect(warnings.join()).not.toMatch(/100 times/);
  expect((await call('analyze_backtest_orders', { path: 'trades.csv' })).closed_net_pnl).toBeNull();
});

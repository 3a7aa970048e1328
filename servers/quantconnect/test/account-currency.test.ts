import { records } from '@marketglass/testing/results';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, test } from 'vitest';
import { ok, order, quantconnect, SPY, withFiles } from './support.ts';

const pair = (value) => ({ value, id: `${value} 8G`, securityType: 4 });

/** A result with one round trip, whose profit LEAN reports as `profitLoss`. It gives only `$` for the currency. */
function roundTrip(symbol, priceCurrency, [quantity, entry, exit], profitLoss) {
  const orders = [
    order(1, symbol, [[quantity, entry]], { priceCurrency }),
    order(2, symbol, [[-quantity, exit]], { priceCurrency }),
  ];
  const closedTrades = [{ symbol, exitTime: orders[1].time, quantity, profitLoss }];
  return {
    orders,
    statistics: { 'Total Fees': '$0.00' },
    totalPerformance: { tradeStatistics: { totalProfitLoss: profitLoss }, closedTrades },
  };
}

/** A result with one purchase for 1,000, which is still held. */
const purchase = ({ priceCurrency = 'USD', fee = 0, leanFees = '$0.00', Volume = undefined }) => ({
  orders: [order(1, SPY, [[10, 100, fee]], { priceCurrency })],
  statistics: { 'Total Fees': leanFees },
  runtimeStatistics: { Volume },
});

const analyse = async (result, args = {}) =>
  (await withFiles({ 'run.json': result })).call('analyze_backtest_orders', { path: 'run.json', ...args });

test.each([
  ['a USD profit that LEAN leaves as it is', roundTrip(SPY, 'USD', [10, 100, 110], 100), 'USD'],
  ['a USD profit that LEAN converts', roundTrip(SPY, 'USD', [10, 100, 110], 135), null],
  ['a CAD profit that LEAN leaves as it is', roundTrip(pair('USDCAD'), 'CAD', [10_000, 1.3, 1.35], 500), 'CAD'],
  ['a CAD profit that LEAN converts to USD', roundTrip(pair('USDCAD'), 'CAD', [10_000, 1.3, 1.35], 370.37), 'USD'],
  ['a USD profit that LEAN converts to AUD', roundTrip(pair('AUDUSD'), 'USD', [10_000, 0.6, 0.64], 625), 'AUD'],
  ['a yen profit at a rate that is not that of USD', roundTrip(pair('USDJPY'), 'JPY', [1000, 150, 153], 26.47), null],
  ['a cross pair, which tells nothing', roundTrip(pair('GBPJPY'), 'JPY', [1000, 190, 193], 19.61), 'USD'],
  ['USD fees that LEAN leaves as they are', purchase({ fee: 2, leanFees: '$2.00' }), 'USD'],
  ['USD fees that LEAN converts', purchase({ fee: 2, leanFees: '$2.70' }), null],
  ['a volume in HKD that LEAN leaves as it is', purchase({ priceCurrency: 'HKD', Volume: '$1,000.00' }), 'HKD'],
  ['a volume in USD that LEAN converts', purchase({ Volume: '$1,350.00' }), null],
  ['a live result that names it', { ...purchase({}), accountCurrency: 'NZD' }, 'NZD'],
])('the dollar of an account, from %s', async (_, result, currency) => {
  const { call } = await withFiles({ 'run.json': result });
  const analysis = await call('analyze_backtest_orders', { path: 'run.json' });
  const { statistics } = await call('compare_backtests', { paths: ['run.json', 'run.json'] });
  expect([analysis.account_currency, records(statistics)[2].a ?? null]).toEqual([currency, currency]);
  expect(analysis.warnings.some((warning) => warning.includes('not in USD'))).toBe(currency === null);
});

test("USD profits are not checked against LEAN's when the account is in another dollar", async () => {
  const { orders, ...result } = roundTrip(SPY, 'USD', [10, 100, 110], 135);
  const { call } = await quantconnect({
    venue: ({ path }) =>
      ok(path.endsWith('orders/read') ? { orders, length: 2 } : { backtest: { completed: true, ...result } }),
  });
  const analysis = await call('analyze_backtest_orders', BACKTEST_EXAMPLE);
  expect(analysis).toMatchObject({
    gross_pnl: 100,
    currency: 'USD',
    account_gross_pnl: 135,
    differing_trades: { rows: [] },
  });
  expect(records(analysis.lean_comparison)).toContainEqual({
    figure: 'gross_pnl',
    ours: 100,
    lean: 135,
    matches: null,
  });
});

test('a USD account stays USD when a split makes its one trade differ', async () => {
  const result = { ...roundTrip(SPY, 'USD', [10, 100, 45], -50), runtimeStatistics: { Volume: '$1,450.00' } };
  expect((await analyse(result)).account_currency).toBe('USD');
});

test('a USD account stays USD when a wrong multiplier is given', async () => {
  const future = { value: 'ES20H20', id: 'ES VMKLFZIH2MTD', securityType: 5 };
  const analysis = await analyse(roundTrip(future, 'USD', [1, 3000, 3010], 500), { multipliers: { ES: 5 } });
  expect(analysis).toMatchObject({ gross_pnl: 50, account_currency: 'USD' });
});

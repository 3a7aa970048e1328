import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { blinkx, reply } from './support.ts';

/** The simulated venue's bars, each flat at the price that its time is given. */
const pricedBy = (priceAt) => async (_, simulated) => {
  const response = await simulated();
  const body = await response
    .clone()
    .json()
    .catch(() => ({}));
  const candles = body.data?.candles?.map(([time]) => [time, ...Array(4).fill(priceAt(time)), 1]);
  return candles ? reply({ candles }) : response;
};

const rules = (timeframe) => ({
  symbols: ['RELIANCE'],
  timeframe,
  entry_conditions: [{ indicator: 'close', operator: '<', value: 1001 }],
  exit_conditions: [{ indicator: 'close', operator: '>', value: 1001 }],
});

const script = (quantity) => `//@version=6
strategy("Round trip", initial_capital = 1000000)
if close < 1001
    strategy.entry("L", strategy.long, ${quantity})
if close > 1001
    strategy.close("L")`;

// The balances buy exactly 100 and 250 shares at 1,000, with their charges.
test.each([
  ['intraday', '15m', '2026-06-01T12', 1010, 100, 100_500, 82.72],
  ['delivery', '1d', '2026-06-04', 1050, 250, 250_320.96, 652.78],
])(
  'the %s round trip pays the same charges in rules, a sweep and Pine',
  async (_, timeframe, risesAt, exit, quantity, balance, charges) => {
    const { call } = await blinkx({ venue: pricedBy((time) => (time < risesAt ? 1000 : exit)) });
    const window = { start: '2026-06-01', end: '2026-06-10' };
    const args = { ...window, strategy_config: rules(timeframe), starting_balance: balance };
    const net = quantity * (exit - 1000) - charges;

    const result = await call('backtest', args);
    expect(result).toMatchObject({ total_trades: 1, total_fees: charges });
    expect(result.assumptions).toMatchObject({ fees: null, fees_basis: expect.stringContaining('STT') });
    expect(result.total_return_pct).toBeCloseTo((100 * net) / balance, 3);

    const sweep = await call('run_parameter_sweep', { ...args, grid: { stop_loss_pct: [20, 30] } });
    expect(records(sweep.best).map((row) => row.total_return_pct)).toEqual(Array(2).fill(result.total_return_pct));

    const pine = await call('backtest', { ...window, pine: script(quantity), symbol: 'RELIANCE', timeframe });
    expect(pine.return_after_costs_pct).toBeCloseTo(net / 10_000, 4);

    const free = await call('backtest', { ...args, strategy_config: { ...rules(timeframe), fees: 0 } });
    expect(free).toMatchObject({ total_fees: 0, assumptions: { fees: 0, fees_basis: 'given' } });
  },
);

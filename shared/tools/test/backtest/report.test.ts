import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { backtester } from './server.ts';

const HOLD = { fees: 0, entry_conditions: [{ indicator: 'close', operator: '>', value: 0 }] };
const HOUR = 3_600_000;

/** Hourly bars from 20 December 2024 to the end of April 2025. A price holds from its date until the next one. */
function steppedBars(prices) {
  const steps = Object.entries(prices).map(([date, price]) => [Date.parse(date), price]);
  const rows = [];
  for (let time = steps[0][0]; time < Date.parse('2025-05-01'); time += HOUR) {
    const [, price] = steps.findLast(([from]) => from <= time);
    rows.push([time, price, price, price, price, 1]);
  }
  return JSON.stringify(rows);
}

const ohlcv_json = steppedBars({
  '2024-12-20': 100,
  '2025-01-10': 120,
  '2025-02-05': 90,
  '2025-02-20': 108,
  '2025-03-15': 135,
  '2025-04-30T23:00Z': 121.5,
});

test('the report of a run too long for its chart has exact months, years and drawdowns', async () => {
  const { call, raw } = await backtester();
  const run = await call('backtest', { strategy_config: HOLD, ohlcv_json, starting_balance: 1000 });
  const { structuredContent: report, content } = await raw('backtest', { action: 'report', run_id: run.run_id });

  expect(run.bars).toBe(3168);
  expect(report).toMatchObject({ approximate: false, complete: true, drawdowns_total: 2, ending_balance: 1215 });
  expect(report.monthly_returns).toEqual({
    columns: ['month', 'return_pct', 'benchmark_return_pct', 'end_equity', 'partial'],
    rows: [
      ['2024-12', 0, 0, 1000, true],
      ['2025-01', 20, 20, 1200, false],
      ['2025-02', -10, -10, 1080, false],
      ['2025-03', 25, 25, 1350, false],
      ['2025-04', -10, -10, 1215, false],
    ],
  });
  expect(records(report.yearly_returns)).toMatchObject([
    { year: '2024', return_pct: 0, partial: true },
    { year: '2025', return_pct: 21.5, partial: true },
  ]);
  expect(report.drawdowns.rows).toEqual([
    [25, '2025-02-04T23:00:00Z', '2025-02-05T00:00:00Z', '2025-03-15T00:00:00Z', 38.04, 1200, 900],
    [10, '2025-04-30T22:00:00Z', '2025-04-30T23:00:00Z', null, 0.04, 1350, 1215],
  ]);
  const ratios = Object.fromEntries(records(report.ratios).map(({ figure, ...row }) => [figure, row]));
  expect(ratios).toMatchObject({
    sharpe_ratio: { strategy: expect.closeTo(run.sharpe_ratio, 4), benchmark: expect.closeTo(run.sharpe_ratio, 4) },
    max_drawdown_pct: { strategy: 25, benchmark: 25 },
    beta: { strategy: 1 },
  });
  expect(content[1]).toMatchObject({ type: 'image', mimeType: 'image/png' });
});

test.each([
  [{}, /needs the run_id/],
  [{ metrics_json: '{}' }, /too few points/],
  [{ run_id: 'bt_0', period: '1y' }, /Leave out period/],
  [{ run_id: 'bt_0' }, /no run "bt_0"/],
])('a report with %j is refused', async (args, message) => {
  const { raw } = await backtester();
  const { isError, content } = await raw('backtest', { action: 'report', ...args });
  expect([isError, content[0].text]).toEqual([true, expect.stringMatching(message)]);
});

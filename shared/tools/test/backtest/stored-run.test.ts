import { connectInProcess } from '@marketglass/testing/in-process';
import { callsOn, records } from '@marketglass/testing/results';
import { expect, onTestFinished, test } from 'vitest';
import { FIVE_DAYS, ROUND_TRIP, strategy } from '../pine/scripts.ts';
import { server } from './server.ts';
// The Redis key and value that version 0.1.0 wrote for one backtest.
import entries from './stored-run.json' with { type: 'json' };
// The same in format 2, from a version whose trades had no ids.
import checkedEntries from './stored-run-format-2.json' with { type: 'json' };

/** A client on a new server, whose Redis holds `values`. */
async function replicaOn(values) {
  const sharedStore = {
    get: async (key) => values[key] ?? null,
    set: async (key, value) => void Object.assign(values, { [key]: value }),
    eval: async () => 0,
  };
  const setup = { args: ['--demo'], environment: {}, overrides: { sharedStore } };
  const { client, close } = await connectInProcess(server, setup);
  onTestFinished(close);
  // Having the list makes the client check each result against its output schema.
  await client.listTools();
  return callsOn(client);
}

test('a run that version 0.1.0 stored still pages and charts', async () => {
  const stored = JSON.parse(Object.values(entries)[0]).value.result;
  const { call, raw } = await replicaOn({ ...entries });

  const page = await call('get_backtest_trades', { run_id: stored.run_id });
  expect(page).toMatchObject({ total: 3, complete: true, trades: stored.trades });
  expect(records(page.trades).map((trade) => trade.exit_reason)).toEqual(['signal', 'take_profit', 'ruin']);

  const byId = await raw('backtest', { action: 'chart', run_id: stored.run_id });
  expect(byId.structuredContent).toMatchObject(stored);
  expect(byId.structuredContent).not.toHaveProperty('exposure_pct');
  const pasted = await raw('backtest', { action: 'chart', metrics_json: JSON.stringify(stored) });
  for (const { content } of [byId, pasted]) expect(content[1]).toMatchObject({ type: 'image', mimeType: 'image/png' });

  const report = await call('backtest', { action: 'report', run_id: stored.run_id });
  expect(report).toMatchObject({ approximate: false, total_return_pct: -100, max_drawdown_pct: 100 });
  expect(records(report.monthly_returns)).toMatchObject([{ month: '2024-01', return_pct: -100, partial: true }]);
});

test('the report of a run that was stored with only a thinned curve is marked as approximate', async () => {
  const values = {};
  const bars = Array.from({ length: 3000 }, (_, bar) => [
    1704067200 + 3600 * bar,
    ...Array(4).fill(100 + (bar % 7)),
    1,
  ]);
  const run = await (await replicaOn(values)).call('backtest', {
    strategy_config: { entry_conditions: [{ indicator: 'close', operator: '>', value: 0 }] },
    ohlcv_json: JSON.stringify(bars),
  });
  const [[key, text]] = Object.entries(values);
  const { performance: _, ...value } = JSON.parse(text.slice(text.indexOf('{')));
  const older = await replicaOn({ [key.replace('cache:2:', 'cache:1:')]: JSON.stringify({ value }) });
  const report = await older.call('backtest', { action: 'report', run_id: run.run_id });
  expect(report).toMatchObject({ approximate: true, complete: false, max_drawdown_pct: run.max_drawdown_pct });
  expect(report.warnings.at(-1)).toMatch(/thinned curve.*approximate/);
  expect(records(report.ratios)).toContainEqual({
    figure: 'sharpe_ratio',
    strategy: expect.closeTo(run.sharpe_ratio, 4),
  });
});

test('a run that was stored in format 2 before there were scripts still pages and charts', async () => {
  const [text] = Object.values(checkedEntries);
  const stored = JSON.parse(text.slice(text.indexOf('{'))).result;
  const { call, raw } = await replicaOn({ ...checkedEntries });
  const { run_id, trades } = stored;
  expect(await call('get_backtest_trades', { run_id })).toMatchObject({ total: 2, complete: true, trades });
  const chart = await raw('backtest', { action: 'chart', run_id });
  expect(chart).toMatchObject({ structuredContent: stored, content: [{}, { mimeType: 'image/png' }] });
});

test("another replica pages a script's trades with their ids", async () => {
  const values = {};
  const { run_id, trades } = await (await replicaOn(values)).call('backtest', {
    pine: strategy(ROUND_TRIP),
    ohlcv_json: FIVE_DAYS,
  });
  const page = await (await replicaOn(values)).call('get_backtest_trades', { run_id });
  expect(page.trades).toEqual(trades);
  expect(records(page.trades)).toMatchObject([{ entry_id: 'In', runup: 24 }]);
});

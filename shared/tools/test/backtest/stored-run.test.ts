import { connectInProcess } from '@marketglass/testing/in-process';
import { callsOn, records } from '@marketglass/testing/results';
import { expect, onTestFinished, test } from 'vitest';
import { server } from './server.ts';
// The Redis key and value that version 0.1.0 wrote for one backtest.
import entries from './stored-run.json' with { type: 'json' };

test('a run that version 0.1.0 stored still pages and charts', async () => {
  const stored = JSON.parse(Object.values(entries)[0]).value.result;
  const sharedStore = { get: async (key) => entries[key] ?? null, set: async () => {} };
  const setup = { args: ['--demo'], environment: {}, overrides: { sharedStore } };
  const { client, close } = await connectInProcess(server, setup);
  onTestFinished(close);
  // Having the list makes the client check each result against its output schema.
  await client.listTools();
  const { call, raw } = callsOn(client);

  const page = await call('get_backtest_trades', { run_id: stored.run_id });
  expect(page).toMatchObject({ total: 3, complete: true, trades: stored.trades });
  expect(records(page.trades).map((trade) => trade.exit_reason)).toEqual(['signal', 'take_profit', 'ruin']);

  const byId = await raw('backtest', { action: 'chart', run_id: stored.run_id });
  expect(byId.structuredContent).toMatchObject(stored);
  expect(byId.structuredContent).not.toHaveProperty('exposure_pct');
  const pasted = await raw('backtest', { action: 'chart', metrics_json: JSON.stringify(stored) });
  for (const { content } of [byId, pasted]) expect(content[1]).toMatchObject({ type: 'image', mimeType: 'image/png' });
});

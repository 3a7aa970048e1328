import { leanFilesOf, simulateRun } from '@marketglass/venue-quantconnect/simulator';
import { expect, test } from 'vitest';
import { records, withFiles } from './support.ts';

const SECRET = 'Zq7xK2';
const NOT_TABLES = {
  'a bare token': `${SECRET}\n`,
  'KEY=value lines': `BROKER=${SECRET}\nOTHER=a,b\n`,
  'a user and a password': `me,${SECRET}\n`,
  'JSON credentials': JSON.stringify({ name: SECRET, state: SECRET }),
  'JSON credentials with a state': JSON.stringify({ name: SECRET, note: SECRET, state: { status: SECRET } }),
  'a list of tokens': JSON.stringify({ orders: [SECRET] }),
  'JSON with a bare word': `{"k": ${SECRET}}`,
  'JSON that is cut off': `{"k": "${SECRET}`,
};
const TOOLS = ['analyze_backtest_orders', 'read_backtest', 'read_backtest_chart', 'read_backtest_logs'];

test.each(Object.entries(NOT_TABLES))('a file that holds %s is refused, and never quoted', async (_, text) => {
  const names = ['token', 'keys.json', 'keys.csv', 'login.txt', 'token.log'];
  const { raw } = await withFiles(Object.fromEntries(names.map((name) => [name, text])));
  for (const path of [...names, '.']) {
    for (const tool of TOOLS) {
      const result = await raw(tool, { path });
      expect([result.isError, JSON.stringify(result)]).toEqual([true, expect.not.stringContaining(SECRET)]);
    }
    expect(JSON.stringify(await raw('list_backtests', { path }))).not.toContain(SECRET);
  }
});

test.each(['2024-01-02 09:30:00 Launching', '2024-01-02T09:30:00.12Z TRACE:: Start', '20240102 09:30:00.123 TRACE::'])(
  'a log that starts with %j is served',
  async (line) => {
    const { call } = await withFiles({ 'run.log': `${line}\n  at main.py\n` });
    expect(records((await call('read_backtest_logs', { path: 'run.log' })).logs)[0].text).toBe(line);
  },
);

test('a search of a folder passes over dot-files and dot-folders', async () => {
  const result = leanFilesOf(simulateRun({ id: '17', orders: 9, takeProfitPercent: 2 }))['17.json'];
  const files = { '17.json': result, '.18.json': result, '.old/19.json': result, '.order-events.json': '{' };
  const { call } = await withFiles(files);
  expect(await call('list_backtests', { path: '.' })).toMatchObject({ total: 1, complete: true });
  expect(await call('analyze_backtest_orders', { path: '.' })).toMatchObject({ total_orders: 9, complete: true });
});

test('a log that has been renamed is told by its content', async () => {
  const { call } = await withFiles({ 'Green Owl.txt': '2024-01-02 09:30:00 Started\n' });
  const { logs } = await call('read_backtest_logs', { path: 'Green Owl.txt' });
  expect(logs.rows).toEqual([[1, '2024-01-02 09:30:00 Started']]);
});

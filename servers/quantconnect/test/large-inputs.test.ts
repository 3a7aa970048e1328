import { records } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import { createSimulator, leanFilesOf, simulateRun } from '@marketglass/venue-quantconnect/simulator';
import { BACKTEST_EXAMPLE, PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, test, vi } from 'vitest';
import { runOnThread } from '../src/threads/large-calls.ts';
import { ok, order, quantconnect, SPY, sent } from './support.ts';

vi.mock('../src/threads/large-calls.ts', { spy: true });
vi.mock('@marketglass/charts/png', () => ({ toPng: async (svg) => Buffer.from(svg) }));

const TOKEN = createSimulator().environment.QUANTCONNECT_API_TOKEN;
const run = simulateRun({ id: '17', orders: 1500, takeProfitPercent: 1 });

const MANY_FILLS = Array.from({ length: 2100 }, (_, at) =>
  order(at + 1, SPY, Array(10).fill(at % 2 ? [-1, 101, 0.5] : [1, 100, 0.5])),
);
const MANY_IDS = { project_id: 1, backtest_id: 'many' };

test('a large input is answered on a thread as a small one is on the main thread', async () => {
  const folder = scratchFolder({
    ...leanFilesOf(run),
    '17-log.txt': `${'2024-01-02 09:30:00 held\n'.repeat(50_000)}2024-01-02 09:31:00 sent ${TOKEN}`,
    'padded/19.json': leanFilesOf(run)['17.json'],
    'padded/19-order-events.json': ' '.repeat(20e6 + 1),
    'cut/18.json': leanFilesOf(run)['17.json'].slice(0, -9),
  });
  let refusesFrom = 1000;
  const { call, raw, failure, requests } = await quantconnect({
    args: ['--allow-dir', folder],
    venue: async ({ path, body }) => {
      const { backtestId, start, end } = JSON.parse(body);
      if (backtestId === 'busy') return new Response('', { status: 429, headers: { 'retry-after': '600' } });
      if (backtestId === 'running' && path.endsWith('backtests/read')) return ok({ backtest: { completed: false } });
      if (backtestId === 'running' || path.endsWith('live/orders/read'))
        return ok({ orders: MANY_FILLS.slice(start, Math.min(end, 750)), length: 750 });
      if (path.includes('/live/')) return undefined;
      if (path.endsWith('backtests/read'))
        return ok({ backtest: { completed: true, statistics: { 'Total Orders': '2100' }, charts: { Own: {} } } });
      return start >= refusesFrom ? Response.json({ success: false }) : ok({ orders: MANY_FILLS.slice(start, end) });
    },
  });
  const threadCalls = () => vi.mocked(runOnThread).mock.calls.length;
  await call('read_backtest', { path: '17-summary.json' });
  expect(threadCalls()).toBe(0);

  const large = raw('analyze_backtest_orders', { path: '17.json', generate_chart: true });
  await vi.waitUntil(threadCalls, { timeout: 30_000, interval: 1 });
  const small = call('read_backtest', { path: '17-summary.json' });
  expect(await Promise.race([large.then(() => 'large'), small.then(() => 'small')])).toBe('small');
  const { structuredContent, content } = await large;
  expect(structuredContent).toMatchObject({
    total_orders: 1500,
    gross_pnl: run.totals.pnl,
    total_fees: run.totals.fees,
  });
  expect([threadCalls(), content.some(({ type }) => type === 'image')]).toEqual([1, true]);
  expect((await call('read_backtest_logs', { path: '17-log.txt', query: 'sent' })).logs.rows).toEqual([
    [50_001, '2024-01-02 09:31:00 sent [redacted]'],
  ]);
  expect((await call('read_backtest_logs', { path: '17-log.txt', query: TOKEN.slice(0, -2) })).total).toBe(0);
  expect(await failure('read_backtest', { path: 'cut' })).toMatchObject({
    message: expect.stringMatching(/not whole JSON/),
  });

  // A cloud backtest goes on where it stopped, and then moves to the thread too.
  expect((await failure('analyze_backtest_orders', MANY_IDS)).message).toMatch(/asking again goes on/);
  refusesFrom = Infinity;
  requests.length = 0;
  const before = threadCalls();
  expect(await call('analyze_backtest_orders', MANY_IDS)).toMatchObject({ gross_pnl: 10_500, total_fees: 10_500 });
  expect([threadCalls() - before, ...sent(requests, 'backtests/orders/read').map(({ start }) => start)]).toEqual([
    1,
    ...Array.from({ length: 11 }, (_, page) => 1000 + 100 * page),
  ]);

  // So do a running backtest and a live algorithm, whose pages no cache keeps. None is fetched twice.
  const live = { ...PROJECT_EXAMPLE, live: true };
  for (const [tool, args, route, expected] of [
    [
      'analyze_backtest_orders',
      { project_id: 1, backtest_id: 'running' },
      'backtests/orders/read',
      { gross_pnl: 3750 },
    ],
    ['compare_backtests', { backtests: [live, live] }, 'live/orders/read', { fills: { only_a: 0, only_b: 0 } }],
  ]) {
    requests.length = 0;
    vi.mocked(runOnThread).mockClear();
    expect(await call(tool, args)).toMatchObject(expected);
    expect([threadCalls(), sent(requests, route).length]).toEqual([1, 8]);
  }

  const three = await call('compare_backtests', { paths: ['17.json', '17.json', 'padded'] });
  expect(records(three.backtests).map((row) => row.same_orders ?? null)).toEqual([null, true, true]);
  expect(three.warnings.filter((warning) => /events/.test(warning))).toEqual([
    'c: The order events are over 20 MB and were not read, so orders show no fees or messages.',
  ]);

  // A thread reaches the venue through the main thread.
  const compared = await call('compare_backtests', { backtests: [{ path: '17.json' }, MANY_IDS] });
  expect(records(compared.backtests)[1]).toMatchObject({ same_orders: false, first_different_order: 1 });
  const busy = { backtests: [{ path: '17.json' }, { ...BACKTEST_EXAMPLE, backtest_id: 'busy' }] };
  expect((await failure('compare_backtests', busy)).code).toBe('rate_limited');
}, 60_000);

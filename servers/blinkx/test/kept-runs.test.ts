import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { records } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import { expect, test } from 'vitest';
import { blinkx, pricesAt, readable, setLimits } from './support.ts';

const buyAndHold = async ({ order, toTheEnd }) => {
  await order('BUY', { quantity: 100 });
  await toTheEnd();
};

// 100 shares bought at 100 with 20,000 in the account, so that each rupee of price is half a percent.
const TWO_MONTHS = {
  replay_json: {
    '2885_NSE': pricesAt({
      '05 10:00': 100,
      '20 10:00': 120,
      '30 10:00': 110,
      '2026-02-02 10:00': 98,
      '2026-02-27 10:00': 131,
    }),
  },
  starting_balance: 20_000,
  cost_per_trade: 0,
};

test('a run has an equity curve and the shared report, with a picture', async () => {
  const { run, raw } = await blinkx();
  const { run_id, equity, ending_balance, free_funds } = await run(buyAndHold, TWO_MONTHS);
  expect([ending_balance, free_funds]).toEqual([23_100, 10_000]);
  expect(records(equity).map((point) => point.equity)).toEqual([20_000, 20_000, 22_000, 21_000, 19_800, 23_100]);

  const { structuredContent: report, content } = await raw('get_strategy_run', { run_id, report: true, limit: 4 });
  expect(report).toMatchObject({
    currency: 'INR',
    total_return_pct: 15.5,
    max_drawdown_pct: 10,
    net_pnl: 3100,
    complete: true,
  });
  expect(records(report.monthly_returns)).toMatchObject([
    { month: '2026-01', return_pct: 5 },
    { month: '2026-02', return_pct: 10 },
  ]);
  expect(records(report.drawdowns)).toMatchObject([
    {
      depth_pct: 10,
      peak_time: '2026-01-20T04:30:00Z',
      trough_time: '2026-02-02T04:30:00Z',
      recovery_time: '2026-02-27T04:30:00Z',
    },
  ]);
  expect(content.map(({ type }) => type)).toContain('image');
  const rest = await raw('get_strategy_run', { run_id, report: true, cursor: report.next_cursor });
  expect(records(rest.structuredContent.equity).map((point) => point.equity)).toEqual([19_800, 23_100]);
});

test('a finished run outlives the server, with no key in what is stored', async () => {
  const folder = scratchFolder({});
  const args = ['--data-dir', folder];
  const first = await blinkx({ args });
  const token = first.environment.BLINKX_ACCESS_TOKEN;
  const code = async (names) => {
    names.log(`token ${token}`);
    await buyAndHold(names);
  };
  const { run_id } = await first.run(code, { ...TWO_MONTHS, session_id: token });
  const second = await blinkx({ args });
  for (const asked of [{ run_id }, { run_id, report: true }]) {
    const before = await first.call('get_strategy_run', asked);
    expect(await second.call('get_strategy_run', asked)).toEqual({ ...before, as_of: expect.any(String) });
  }
  expect(records((await second.call('list_strategy_runs')).runs)).toMatchObject([{ run_id, net_pnl: 3100 }]);
  expect((await second.call('stop_strategy', { run_id })).status).toBe('finished');
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join();
  expect([stored.includes('token [redacted]'), stored.includes(token)]).toEqual([true, false]);
});

test('a flood of log lines is cut, and neither ends its run nor costs another anything', async () => {
  setLimits({ logLines: 100, lastingLogCharacters: 500 });
  const { replay, call } = await blinkx();
  const logging =
    (count) =>
    async ({ log, order }) => {
      for (let line = 0; line < count; line++) log('0123456789');
      await order('BUY');
    };
  const quiet = await replay(logging(10));
  const floods = [await replay(logging(250)), await replay(logging(250)), await replay(logging(250))];
  expect(floods[2]).toMatchObject({
    status: 'finished',
    complete: false,
    total_logs: 100,
    orders: [{ status: 'filled' }],
  });
  expect(floods[2].warnings).toEqual(['The log was cut: its first 100 lines are kept, and 150 later ones are not.']);
  const now = async ({ run_id }) => readable(await call('get_strategy_run', { run_id }));
  expect(await now(quiet)).toMatchObject({ complete: true, lines: quiet.lines });
  expect(await now(floods[0])).toMatchObject({ total_logs: 10, warnings: [expect.stringContaining('240 later')] });
});

test('the trades of a busy run are paged whole, in results that stay small', async () => {
  const { replay, call } = await blinkx();
  const code = async ({ order, log }) => {
    for (let count = 0; count < 300; count++) await order(count % 2 ? 'SELL' : 'BUY').then(() => log('x'.repeat(200)));
  };
  const { run_id, net_pnl } = await replay(code);
  const trades = [];
  let cursor;
  do {
    const page = await call('get_strategy_run', { run_id, cursor, limit: 500 });
    expect(JSON.stringify(page).length).toBeLessThan(40_000);
    trades.push(...records(page.trades));
    cursor = page.next_cursor;
  } while (cursor);
  expect([trades.length, trades.reduce((total, trade) => total + trade.net_pnl, 0)]).toEqual([
    150,
    expect.closeTo(net_pnl, 6),
  ]);
});

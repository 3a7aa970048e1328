import { PAGE_META_KEY } from '@marketglass/charts/page/meta';
import { unpackFigure } from '@marketglass/charts/page/unpack';
import { connectInProcess } from '@marketglass/testing/in-process';
import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { callsOn, records } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import { crossOf } from '@marketglass/testing/strategies';
import { expect, onTestFinished, test, vi } from 'vitest';
import { server } from './server.ts';
import entries from './stored-run-format-2.json' with { type: 'json' };

// Only the page's data is read here, and drawing a PNG costs more than all else.
vi.mock('@marketglass/charts/png', () => ({ toPng: async () => Buffer.from('png') }));

const CANDLES = randomWalk('figure', 3000);
const closes = CANDLES.map((candle) => candle[4]);
const near = (values) => values.map((value) => (value === null ? null : expect.closeTo(value, 3)));

async function start(args, overrides = {}) {
  const setup = { args: ['--demo', ...args], environment: {}, overrides, showsPages: true };
  const { client, close } = await connectInProcess(server, setup);
  onTestFinished(close);
  const calls = callsOn(client);
  async function draw(name, input) {
    const { structuredContent: result, _meta } = await calls.raw(name, input);
    return { result, figure: await unpackFigure(_meta[PAGE_META_KEY]) };
  }
  return { ...calls, draw, close };
}

test("after a restart, a run's page has its candles, plots, whole curve and every trade", async () => {
  const folder = scratchFolder({ 'prices.csv': toCsv(CANDLES) });
  const flags = ['--allow-dir', folder, '--data-dir', `${folder}/data`];
  const strategy_config = crossOf('sma', 5, 20);
  strategy_config.indicators.push({ name: 'macd' }, { name: 'bollinger', key: 'bands' });
  const first = await start(flags);
  const run = await first.call('backtest', { strategy_config, ohlcv_file: 'prices.csv' });
  expect(run).not.toHaveProperty('picture');
  await first.close();

  const { call, draw } = await start(flags);
  const { run_id } = run;
  const { result, figure } = await draw('backtest', { action: 'report', run_id });
  expect(result.picture).toEqual({ title: 'prices.csv · 1h', numbers: expect.stringContaining('candles: true') });
  const [prices] = figure.prices;
  const average = closes.map((_, bar) => (bar < 4 ? null : closes.slice(bar - 4, bar + 1).reduce((a, b) => a + b) / 5));
  expect(prices).toMatchObject({ symbol: 'prices.csv', time: CANDLES.map(([time]) => time), close: near(closes) });
  expect(prices.plots[0].values).toEqual(near(average));
  expect(prices.plots.map(({ name, pane }) => [name, pane ?? 'prices'].join(' on '))).toEqual([
    ...['fast', 'slow'].map((name) => `${name} on prices`),
    ...['macd', 'macd.signal', 'macd.histogram'].map((name) => `${name} on macd`),
    ...['bands.mid', 'bands.upper', 'bands.lower'].map((name) => `${name} on prices`),
  ]);
  expect([figure.equity.values.length, figure.equity.values.at(-1)]).toEqual([
    3000,
    expect.closeTo(run.ending_balance, 1),
  ]);
  expect(figure.trades).toHaveLength(run.total_trades);
  expect(figure.trades.reduce((sum, { pnl }) => sum + pnl, 0)).toBeCloseTo(run.net_profit, 4);
  expect(figure.months.map(({ returnPct }) => returnPct)).toEqual(
    near(records(result.monthly_returns).map(({ return_pct }) => return_pct)),
  );
  expect(figure.notes.join()).not.toMatch(/thinned|joined|not kept/);

  const page = await call('get_backtest_trades', { run_id, candles: true, limit: 30 });
  const next = await call('get_backtest_trades', { run_id, candles: true, limit: 30, cursor: page.next_cursor });
  expect([page.total, page.complete]).toEqual([3000, true]);
  expect(records(next.candles)[0]).toMatchObject({
    time: '2020-01-02T06:00:00Z',
    close: closes[30],
    'plot:fast': expect.closeTo(average[30], 6),
    equity: expect.closeTo(figure.equity.values[30], 2),
  });
});

test('a long run that was not drawn keeps joined candles and says so, and one that was keeps them all', async () => {
  const { call, draw } = await start([]);
  const args = { strategy_config: crossOf('sma', 50, 200), ohlcv_json: toCsv(randomWalk('long', 20_001)) };
  const { run_id } = await call('backtest', args);
  const { figure: joined } = await draw('backtest', { action: 'chart', run_id });
  expect(joined.prices[0].time).toHaveLength(10_001);
  expect(joined.notes.slice(0, 2)).toEqual([
    expect.stringContaining('2 to a candle'),
    expect.stringContaining('thinned'),
  ]);
  expect(await call('get_backtest_trades', { run_id, candles: true })).toMatchObject({ complete: false });
  await call('backtest', { ...args, generate_chart: true });
  await call('backtest', args);
  expect((await draw('backtest', { action: 'chart', run_id })).figure.prices[0].time).toHaveLength(20_001);
});

test('a run that an earlier release stored is drawn without candles, and says why', async () => {
  const [text] = Object.values(entries);
  const { run_id } = JSON.parse(text.slice(text.indexOf('{'))).result;
  const { draw, failure } = await start([], { sharedStore: { get: async (key) => entries[key] ?? null } });
  const { figure } = await draw('backtest', { action: 'chart', run_id });
  expect([figure.prices, figure.trades.length, figure.notes[0]]).toEqual([[], 2, expect.stringContaining('not kept')]);
  expect(await failure('get_backtest_trades', { run_id, candles: true })).toMatchObject({ code: 'not_found' });
});

test("a sweep's result holds every figure of its heat map, and a fetched market names its currency", async () => {
  const { draw } = await start([]);
  const { example } = server.tools.find(({ name }) => name === 'run_parameter_sweep');
  const grid = { 'fast.period': [5, 10, 15], 'slow.period': [30, 40] };
  const { result, figure } = await draw('run_parameter_sweep', { ...example, grid, generate_chart: true });
  const sharpeAt = (fast, slow) =>
    records(result.best).find((row) => row['fast.period'] === fast && row['slow.period'] === slow).sharpe_ratio;
  expect(result.scores).toEqual({
    columns: ['fast.period', 'slow.period=30', 'slow.period=40'],
    rows: grid['fast.period'].map((fast) => [fast, ...[30, 40].map((slow) => expect.closeTo(sharpeAt(fast, slow), 2))]),
  });
  expect(figure.heatMap.values).toEqual(
    near([30, 40].flatMap((slow) => [5, 10, 15].map((fast) => sharpeAt(fast, slow)))),
  );
  expect([result.currency, figure.currency]).toEqual(['USDT', 'USDT']);
});

import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DAY, HOUR, isoTime } from '@marketglass/core/time';
import { connect } from '@marketglass/testing/connect';
import { httpSession, runCommand, serveHttp } from '@marketglass/testing/programs';
import { records } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import { loadDefinition } from '@marketglass/testing/servers';
import { expect, onTestFinished, test, vi } from 'vitest';

const TODAY = Math.floor(Date.now() / DAY) * DAY;
const daysAgo = (from, to) => ({ start: isoTime(TODAY - from * DAY), end: isoTime(TODAY - to * DAY) });
const HOLD = { timeframe: '1h', entry_conditions: [{ indicator: 'close', operator: 'gt', value: 0 }] };
const CANDLES = { symbol: 'BTCUSDT', timeframe: '1h', market: 'spot', ...daysAgo(6, 3) };
const BACKTEST = { strategy_config: { ...HOLD, symbols: ['BTCUSDT'] }, ...daysAgo(6, 3) };

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
const textIn = (folder) => filesIn(folder).reduce((text, path) => text + readFileSync(path, 'utf8'), '');
const timeless = ({ as_of: _, ...result }) => result;

/** Each call of the result starts the server anew on one data folder. */
function restarts(server) {
  const folder = scratchFolder();
  const start = async (setup = {}) =>
    connect(await loadDefinition(server), { ...setup, env: { MARKETGLASS_DATA_DIR: folder, ...setup.env } });
  return Object.assign(start, { folder });
}

test.each([
  ['binance', 'BTC/USDT:USDT'],
  ['bitget', 'BTC/USDT:USDT'],
  ['btse', 'BTC-PERP'],
  ['bybit', 'BTC/USDT:USDT'],
  ['coinbase', 'BTC-USD'],
  ['hyperliquid', 'BTC/USDC:USDC'],
  ['kraken', 'PF_XBTUSD'],
  ['okx', 'BTC/USDT:USDT'],
  ['hitbtc', 'BTC/USDT'],
])('after a restart, a backtest on %s sends nothing, and a longer one equals a cold one', async (exchange, symbol) => {
  const start = restarts('exchanges');
  const run = async (span, setup) => {
    const { call, requests } = await start(setup);
    const args = { exchange, strategy_config: { ...HOLD, symbols: [symbol] }, ...span };
    return { result: timeless(await call('exchanges_backtest', args)), requests };
  };
  const first = await run(daysAgo(6, 3));
  expect(first.requests).not.toEqual([]);
  expect(await run(daysAgo(6, 3))).toEqual({ result: first.result, requests: [] });
  const cold = await run(daysAgo(8, 2), { args: ['--data-dir', 'off'] });
  expect((await run(daysAgo(8, 2))).result).toEqual(cold.result);
  expect(await run(daysAgo(8, 2))).toEqual({ result: cold.result, requests: [] });
});

test.each(['binance', 'bitget', 'okx', 'hitbtc'])("%s's funding history outlives a restart", async (exchange) => {
  const start = restarts('exchanges');
  const args = { exchange, symbol: 'BTC/USDT:USDT', ...daysAgo(6, 3) };
  const first = await (await start()).call('exchanges_get_funding_history', args);
  const { call, requests } = await start();
  expect(first.total).toBe(9);
  expect([timeless(await call('exchanges_get_funding_history', args)), requests]).toEqual([timeless(first), []]);
});

test('what a release wrote in format 1 opens whole, with no fetch', async () => {
  // A data folder's files after these calls on the simulated venues, with the tables that the calls gave.
  const recorded = gunzipSync(readFileSync(new URL('support/disk-format-1.json.gz', import.meta.url)));
  const { writtenAt, files, calls } = JSON.parse(recorded);
  vi.setSystemTime(writtenAt);
  onTestFinished(() => vi.useRealTimers());
  const folder = scratchFolder();
  for (const [path, base64] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, path), Buffer.from(base64, 'base64'), { mode: 0o600 });
  }
  for (const { server, tool, args, table, expected } of calls) {
    const { call, requests } = await connect(await loadDefinition(server), { env: { MARKETGLASS_DATA_DIR: folder } });
    expect(records((await call(tool, args))[table])).toMatchObject(records(expected));
    expect(requests.filter(({ path }) => /candles|fund-rate|backtests/.test(path))).toEqual([]);
  }
});

test('a backtest up to the last closed bar sends nothing after a restart', async () => {
  vi.setSystemTime(TODAY + HOUR / 2);
  onTestFinished(() => vi.useRealTimers());
  const start = restarts('bitget');
  const args = { strategy_config: BACKTEST.strategy_config, period: '3d' };
  const { run_id } = await (await start()).call('backtest', args);
  const { call, requests } = await start();
  expect([(await call('backtest', args)).run_id, requests]).toEqual([run_id, []]);
});

test('a longer window asks only for the new bars', async () => {
  const start = restarts('exchanges');
  const args = { ...CANDLES, exchange: 'binance' };
  await (await start()).call('exchanges_get_candles', args);
  const { call, requests } = await start();
  expect((await call('exchanges_get_candles', { ...args, ...daysAgo(6, 2) })).candles.rows).toHaveLength(96);
  expect(requests.map(({ query }) => Number(query.startTime))).toEqual([TODAY - 3 * DAY]);
});

test.each([
  ['okx', '1h', 'instruments'],
  ['hitbtc', '4h', 'symbol'],
])('on %s, markets are fetched again after an hour, and %s candles are not', async (exchange, timeframe, list) => {
  const start = restarts('exchanges');
  const pathsSent = async () => {
    const { call, requests } = await start();
    await call('exchanges_get_candles', { ...CANDLES, exchange, timeframe });
    return requests.map(({ path }) => path);
  };
  await pathsSent();
  vi.setSystemTime(Date.now() + HOUR);
  onTestFinished(() => vi.useRealTimers());
  expect(await pathsSent()).toEqual([expect.stringContaining(list)]);
});

test('damage to every file costs one fetch, and changes no bar', async () => {
  const start = restarts('bitget');
  const read = async () => {
    const { call, requests } = await start();
    return { result: timeless(await call('bitget_get_candles', CANDLES)), requests: requests.length };
  };
  const cold = await read();
  for (const path of filesIn(start.folder)) {
    const bytes = readFileSync(path);
    if (bytes.length > 9) writeFileSync(path, bytes.with(-9, bytes.at(-9) ^ 1));
  }
  expect([await read(), await read()]).toEqual([cold, { ...cold, requests: 0 }]);
});

test.each([
  ['the demo', { args: ['--demo'] }],
  ['another base URL', { env: { BITGET_API_BASE_URL: 'http://127.0.0.1:1' } }],
])("%s and the venue see none of each other's entries", async (_, other) => {
  const start = restarts('bitget');
  const venue = await start();
  const { run_id } = await venue.call('backtest', BACKTEST);
  const apart = await start(other);
  expect(await apart.failure('get_backtest_trades', { run_id })).toMatchObject({ code: 'not_found' });
  await apart.call('backtest', BACKTEST);
  expect(apart.requests.map(({ path }) => path)).toEqual(venue.requests.map(({ path }) => path));
});

test('no key or account data reaches the disk, even a key typed into a script', async () => {
  const start = restarts('bitget');
  const { call, environment } = await start();
  const keys = [environment.BITGET_API_KEY, environment.BITGET_SECRET_KEY ?? environment.BITGET_API_SECRET];
  const pine = `//@version=5\nstrategy("${keys[0]}")\nstrategy.entry("${keys[1]}", strategy.long, qty = 0.01)`;
  const { run_id } = await call('backtest', { pine, symbol: 'BTCUSDT', timeframe: '1h', ...daysAgo(6, 3) });
  const [order] = records((await call('bitget_get_open_orders')).orders);
  const stored = textIn(start.folder);
  expect(stored).toContain(run_id);
  expect([...keys, order.id ?? order.order_id].filter((text) => stored.includes(text))).toEqual([]);
});

test("a finished LEAN backtest is kept for its account alone, without its parameters' secrets", async () => {
  const start = restarts('quantconnect');
  const { example } = (await loadDefinition('quantconnect')).tools.find(({ name }) => name === 'read_backtest');
  const venue = async ({ path }, simulated) => {
    const body = await (await simulated()).json();
    if (!path.endsWith('backtests/read')) return Response.json(body);
    const parameterSet = { api_key: 'Zq81Lm3xT7vB09dK', window: 'twenty-days' };
    return Response.json({ ...body, backtest: { ...body.backtest, parameterSet } });
  };
  const result = await (await start({ venue })).call('read_backtest', example);
  expect(textIn(start.folder)).toContain('twenty-days');
  expect(textIn(start.folder)).not.toContain('Zq81Lm3xT7vB09dK');
  const again = await start();
  expect([await again.call('read_backtest', example), again.requests]).toEqual([result, []]);
  const stranger = await start({ env: { QUANTCONNECT_API_TOKEN: 'another-token' } });
  expect(await stranger.failure('read_backtest', example)).toMatchObject({ code: 'auth' });
});

test("by default a run outlives its process in the user's cache folder, until `cache --clear`", () => {
  const HOME = scratchFolder();
  const json = (...words) => JSON.parse(runCommand('bitget', ['--demo', '--json', ...words], { HOME }).stdout);
  const held = (...flags) => Object.fromEntries(json('cache', ...flags).kinds.rows);
  const { run_id, total_trades } = json('call', 'backtest', JSON.stringify(BACKTEST));
  const readTrades = (...flags) => json('call', 'get_backtest_trades', JSON.stringify({ run_id }), ...flags);
  expect(readTrades().trades.rows).toHaveLength(total_trades);
  expect(readTrades('--data-dir', 'off').error.code).toBe('not_found');
  const { folder, kinds } = json('cache');
  expect(folder).toMatch(new RegExp(`^${HOME}/(\\.cache|Library/Caches)/marketglass/marketglass-store-1$`));
  expect(records(kinds)).toContainEqual({ kind: 'runs', entries: 1, bytes: expect.any(Number), max_bytes: 250e6 });
  expect(held('--clear')).toEqual({
    candles: 0,
    funding: 0,
    markets: 0,
    lean: 0,
    runs: 0,
    jobs: 0,
    strategies: 0,
    charts: 0,
  });
  expect(existsSync(folder)).toBe(false);
});

test('with --data-dir off nothing is written', () => {
  const HOME = scratchFolder();
  const words = ['--demo', '--data-dir', 'OFF', 'call', 'bitget_get_candles', JSON.stringify(CANDLES)];
  expect([runCommand('bitget', words, { HOME }, HOME).status, readdirSync(HOME)]).toEqual([0, []]);
});

test("after a restart a caller finds its own run, and nobody else's", async () => {
  const [alice, local] = ['a'.repeat(32), 'b'.repeat(32)];
  const onDisk = { MARKETGLASS_DATA_DIR: scratchFolder() };
  const env = { ...onDisk, MARKETGLASS_TOKENS: `alice:execute:${alice},local:execute:${local}` };
  const first = await serveHttp('bitget', ['--demo'], env);
  const { run_id } = await (await httpSession(first.url, alice)).call('backtest', BACKTEST);
  await first.stop();
  const byHand = runCommand('bitget', ['--demo', '--json', 'call', 'backtest', JSON.stringify(BACKTEST)], onDisk);
  const { url } = await serveHttp('bitget', ['--demo'], env);
  expect(await (await httpSession(url, alice)).call('get_backtest_trades', { run_id })).toHaveProperty('trades');
  const { failure } = await httpSession(url, local);
  for (const id of [run_id, JSON.parse(byHand.stdout).run_id]) {
    expect(await failure('get_backtest_trades', { run_id: id })).toMatchObject({ code: 'not_found' });
  }
});

test("a client's configuration carries the data folder, and Docker's gateway refuses one", () => {
  const folder = scratchFolder();
  const { stdout } = runCommand('btse', ['config', '--client', 'cursor', '--data-dir', 'data'], {}, folder);
  expect(JSON.parse(stdout).mcpServers.btse.args.slice(1)).toEqual(['--data-dir', join(folder, 'data')]);
  expect(runCommand('btse', ['policy', '--format', 'docker', '--data-dir', folder])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('a store of its own'),
  });
});

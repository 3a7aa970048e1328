import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, test } from 'vitest';
import { tools } from '../src/tools.ts';
import { ok, order, quantconnect, SPY, withFiles } from './support.ts';

const SECRET = 'Fake!Pass#1';
const TYPED = `password=${SECRET}`;
const NOTE = 'What looks like a key or password is shown as [hidden].';
const USER_TEXT = /^(name|projectName|note|description|tag|message|error|stacktrace|content|sourceModel|preview)$/;

function withTypedSecrets(key, value) {
  if (key === 'logs') return value.map((line) => `${line} ${TYPED}`);
  if (/^(parameters|parameterSet|runtimeStatistics)$/.test(key)) return { db_password: SECRET, dsn: TYPED };
  const isFile = value === 'main.py';
  return USER_TEXT.test(key) && !isFile && typeof (value ?? '') === 'string' ? `${value} ${TYPED}` : value;
}

test("no tool gives back a secret, wherever in QuantConnect's replies a user typed it", async () => {
  const venue = async (_, simulated) => Response.json(JSON.parse(await (await simulated()).text(), withTypedSecrets));
  const { call } = await quantconnect({ venue });
  const hiding = [];
  for (const { name, example } of tools) {
    // A full page of orders cuts its tags short of the secret.
    const result = await call(name, /^read.*orders/.test(name) ? { ...example, limit: 5 } : example);
    expect.soft(JSON.stringify(result), name).not.toContain('Pass#');
    if (result.warnings.includes(NOTE)) hiding.push(name);
  }
  expect(hiding).toEqual(
    expect.arrayContaining([
      ...['analyze_backtest_orders', 'compare_backtests', 'list_backtests', 'list_optimizations', 'list_projects'],
      ...['read_backtest', 'read_backtest_insights', 'read_backtest_logs', 'read_backtest_orders', 'read_compile'],
      ...['read_file', 'read_live_algorithm', 'read_live_logs', 'read_live_orders', 'read_optimization'],
    ]),
  );
});

test.each([
  ['a refusal', () => Response.json({ success: false, errors: [`Invalid code: ${TYPED}`] })],
  ['a reply that is cut off', () => new Response(`{"logs":["${TYPED}","more`)],
])('the error for %s hides what it quotes', async (_, venue) => {
  const { message } = await (await quantconnect({ venue })).failure('read_account');
  expect([message.includes('password=[hidden]'), message.includes('Pass#')]).toEqual([true, false]);
});

const resultWith = (password) => ({
  orders: { 1: order(1, SPY, [], { status: 7, quantity: 1, tag: TYPED, events: undefined }) },
  statistics: { 'Total Orders': '1' },
  state: { Status: 'RuntimeError', RuntimeError: `Login failed: ${TYPED}`, StackTrace: `at connect(${TYPED})` },
  algorithmConfiguration: { name: TYPED, parameters: { password, token: 'ETH', key: '5', MY_KEY: 'not-a-real-one' } },
});

const FILES = {
  'a/1.json': resultWith(SECRET),
  'a/1-order-events.json': [{ orderId: 1, symbol: SPY.id, time: 1704121200, status: 'invalid', message: TYPED }],
  'a/1-log.txt': `2024-01-01 10:00:00 started\n2024-01-01 10:00:01 ${TYPED}\n`,
  'b/2.json': resultWith('Other!Pass#2'),
  'orders.csv': `Time,Symbol,Price,Quantity,Type,Status,Value,Tag\n2024-01-02T15:00:00Z,SPY,1,1,Market,Filled,1,"${TYPED}"`,
};

test('no tool gives back a secret from a file', async () => {
  const { call, folder } = await withFiles(FILES);
  const path = `${folder}/a`;
  for (const [name, args] of [
    ['read_backtest', { path }],
    ['read_backtest_orders', { path }],
    ['read_backtest_orders', { path: `${folder}/orders.csv` }],
    ['read_backtest_logs', { path }],
    ['analyze_backtest_orders', { path }],
    ['list_backtests', { path }],
  ]) {
    const result = await call(name, args);
    expect([JSON.stringify(result).includes('Pass#'), result.warnings.at(-1)], name).toEqual([false, NOTE]);
  }
  const { parameters } = await call('read_backtest', { path });
  expect(parameters).toEqual({ password: '[hidden]', token: 'ETH', key: '5', MY_KEY: '[hidden]' });
});

test('a comparison does not tell whether two hidden values are equal', async () => {
  const { call, folder } = await withFiles(FILES);
  const against = async (other) =>
    (await call('compare_backtests', { backtests: [{ path: `${folder}/a` }, { path: `${folder}/${other}` }] }))
      .parameters.rows;
  const rows = ['password', 'MY_KEY'].map((name) => [name, '[hidden]', '[hidden]']);
  expect([await against('a'), await against('b')]).toEqual([rows, rows]);
});

test('a notebook stays JSON with its secrets hidden', async () => {
  const notebook = (key) =>
    JSON.stringify({ cells: [{ source: [`MY_KEY = "${key}"\n`, 'qb = QuantBook()'] }] }, null, 1);
  const files = [{ name: 'research.ipynb', content: notebook(SECRET) }];
  const { call } = await quantconnect({ venue: () => ok({ files }) });
  expect((await call('read_file', { ...PROJECT_EXAMPLE, name: 'research.ipynb' })).content).toBe(notebook('[hidden]'));
});

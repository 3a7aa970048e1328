import { symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { records } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import { leanFilesOf, simulateRun } from '@marketglass/venue-quantconnect/simulator';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { order, SPY, withFiles } from './support.ts';

vi.mock('node:fs/promises', { spy: true });

const run = simulateRun({ id: '17', orders: 40, takeProfitPercent: 2 });
const FILES = leanFilesOf(run);
const RESULT = JSON.parse(FILES['17.json']);
const FIGURES = { total_orders: 40, total_fees: run.totals.fees, gross_pnl: run.totals.pnl, complete: true };

const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const analyse = async (files, path = '.') => (await withFiles(files)).call('analyze_backtest_orders', { path });
const refusal = async (files, path = '.') => (await withFiles(files)).failure('read_backtest_orders', { path });
const respell = (text, spell) => text.replace(/"([a-z]\w*)":/g, (_, key) => `"${spell(key)}":`);

test.each([
  ['its result file', FILES, '17.json'],
  ['its folder', { ...FILES, config: '{}', 'data-monitor-report-1.json': '{', 'notes.json': '{}' }, '.'],
  ['its project', { ...inFolder('backtests/2024', FILES), 'config.json': '{}' }, '.'],
  [
    'a renamed result',
    { 'mine.json': FILES['17.json'], '17-order-events.json': FILES['17-order-events.json'] },
    'mine.json',
  ],
  ['a result with a byte order mark', { ...FILES, '17.json': `\uFEFF${FILES['17.json']}` }, '17.json'],
  [
    'PascalCase with kebab-case events',
    {
      '17.json': respell(FILES['17.json'], (key) => key[0].toUpperCase() + key.slice(1)),
      '17-order-events.json': respell(FILES['17-order-events.json'], (key) =>
        key.replace(/[A-Z]/g, '-$&').toLowerCase(),
      ),
    },
    '.',
  ],
  [
    "a live run's daily events",
    {
      '17.json': FILES['17.json'],
      '17-2022-01-03-order-events.json': JSON.parse(FILES['17-order-events.json']).slice(0, 30),
      '17-2022-01-04-order-events.json': JSON.parse(FILES['17-order-events.json']).slice(30),
    },
    '17.json',
  ],
  ['a saved reply', { 'a.txt': { orders: run.orders, length: 40, success: true } }, 'a.txt'],
  [
    'saved pages that overlap',
    { 'a.json': [{ orders: run.orders.slice(0, 25) }, { orders: run.orders.slice(20) }] },
    '.',
  ],
  ['a folder with renamed events', { '17.json': FILES['17.json'], 'events.json': FILES['17-order-events.json'] }, '.'],
  ['a bare list', { 'a.json': run.orders }, '.'],
])('a backtest is read from %s', async (_, files, path) => {
  expect(await analyse(files, path)).toMatchObject(FIGURES);
});

test('without events, fees are null and never 0', async () => {
  const { call } = await withFiles({ '17.json': FILES['17.json'] });
  expect(await call('analyze_backtest_orders', { path: '.' })).toMatchObject({ ...FIGURES, total_fees: null });
  const { orders, warnings } = await call('read_backtest_orders', { path: '.' });
  expect([orders.columns.includes('fee'), warnings]).toEqual([false, [expect.stringMatching(/unknown, not zero/)]]);
});

test.each([
  ['a run in progress', { '17.json': { ...RESULT, state: { Status: 'Running' } } }, /still in progress/],
  ['only the last orders', { '17.json': { ...RESULT, orders: { 40: RESULT.orders[40] } } }, /only 1 of 40 orders/],
  ['one page of a reply', { 'a.json': { orders: run.orders, length: 250 } }, /only 40 of 250 orders/],
  ['cut-off events', { ...FILES, '17-order-events.json': '[{"orderId":1,' }, /events were left out.*not whole JSON/],
  [
    "another run's events",
    { ...FILES, '17-order-events.json': order(1, SPY, [[run.orders[0].quantity, 1]]).events },
    /another run/,
  ],
])('%s is not passed off as whole', async (_, files, warning) => {
  const { complete, warnings } = await analyse(files);
  expect([complete, warnings.join()]).toEqual([false, expect.stringMatching(warning)]);
});

test.each([
  [FILES['17-summary.json'], /is a summary/],
  ['Entry Time,Symbols,Exit Time,Direction\n', /no column named Entry Price/],
  [{ status: 'loading', success: true }, /still loading/],
  [{ success: false, errors: ['No'] }, /reports a failure/],
  [FILES['17.json'].slice(0, 500), /not whole JSON/],
  [{ name: 'package' }, /not a LEAN result/],
  [{ orders: [{ ...run.orders[0], quantity: 'many' }] }, /in order 1, quantity is "many"/],
  ['', /empty/],
  ['Time,Symbol,Price\n', /no column named Quantity or Status/],
])('a file that is no list of orders is named for what it is (%#)', async (text, message) => {
  expect(await refusal({ file: text }, 'file')).toMatchObject({
    code: 'invalid_input',
    message: expect.stringMatching(message),
  });
});

const CSV = [
  'Time,Symbol,Price,Quantity,Type,Status,Value,Tag ',
  '2024-01-16T15:00:00Z,SPY   240119P00471000,0.25,2,,Filled,0.5,"out, at last" ',
  '2024-01-15T15:00:00Z,SPY   240119P00471000,1.5,-2,Market On Open,Filled,-3,"" ',
  '',
].join('\n');

test.each([
  ['as downloaded', CSV],
  ['with a title, empty rows and CRLF', `My run\n\n${CSV}\n,,,\n`.replaceAll('\n', '\r\n')],
  ['with semicolons and decimal commas', CSV.replace(/,(?! at)/g, ';').replace(/(\d)\.(\d)/g, '$1,$2')],
  ['with non-breaking spaces and a total', `${CSV.replace('SPY   ', 'SPY\u00a0\u00a0\u00a0')}Total,,,0,,,-2.5,`],
  ['with tabs, in lower case', CSV.replace(/,(?! at)/g, '\t').toLowerCase()],
  ['with dates as a spreadsheet writes them', CSV.replace(/2024-01-(\d\d)T15:00:00Z/g, '$1/01/2024 15:00')],
  [
    'from a live export',
    CSV.replace('Time', 'Deploy,Time').replace(/^2024/gm, 'L-1,2024').replaceAll('Filled', '"Filled"'),
  ],
])('the orders CSV %s', async (_, text) => {
  const { call } = await withFiles({ 'run_trades.csv': text });
  expect(records((await call('read_backtest_orders', { path: '.' })).orders)).toMatchObject([
    { created_at: '2024-01-15T15:00:00Z', side: 'sell', type: 'market_on_open', average_price: 1.5, market: 'option' },
    { created_at: '2024-01-16T15:00:00Z', side: 'buy', type: null, quantity: 2, tag: 'out, at last' },
  ]);
  expect(await call('analyze_backtest_orders', { path: '.' })).toMatchObject({ gross_pnl: 250, total_fees: null });
});

test('list_backtests finds the runs of a project, and a folder of several must be narrowed', async () => {
  const other = leanFilesOf(simulateRun({ id: '18', orders: 9, takeProfitPercent: 4 }));
  const files = {
    ...inFolder('p/backtests/a', FILES),
    ...inFolder('p/backtests/b', other),
    'p/backtests/c/19.json': '{',
  };
  const { call, failure, folder } = await withFiles({ ...files, 'p/backtests/a/code/config.json': RESULT });
  const { backtests, complete, warnings } = await call('list_backtests', { path: '.' });
  expect(records(backtests)).toMatchObject([
    { path: join(folder, 'p/backtests/a/17.json'), status: 'completed', orders: 40 },
    { orders: 9, parameters: 'take_profit_percent=4, position_size=15000' },
  ]);
  expect([complete, warnings]).toEqual([false, [expect.stringMatching(/19.json.*not whole JSON/)]]);
  expect((await failure('read_backtest_orders', { path: 'p' })).message).toMatch(/several backtests/);
});

test('statistics, charts and logs are read from files too', async () => {
  const { call } = await withFiles({ ...FILES, '17-log.txt': 'start\r\nBought SPY\r\nend\r\n' });
  expect(await call('read_backtest', { path: '17-summary.json' })).toMatchObject({ statistics: RESULT.statistics });
  expect(
    records((await call('read_backtest_chart', { path: '.', count: 2 })).points).map(({ value }) => value),
  ).toEqual([run.equity[0][1], run.equity.at(-1)[1]]);
  expect(records((await call('read_backtest_logs', { path: '.', query: 'bought' })).logs)).toEqual([
    { line: 2, text: 'Bought SPY' },
  ]);
});

test('a second question reads nothing again until a file changes', async () => {
  const { call, folder } = await withFiles(FILES);
  const filesRead = async (tool) => {
    vi.mocked(readFile).mockClear();
    await call(tool, { path: '.' });
    return vi.mocked(readFile).mock.calls.map(([path]) => String(path).replace(`${folder}/`, ''));
  };
  expect(await filesRead('analyze_backtest_orders')).toContain('17.json');
  expect(await filesRead('read_backtest_trades')).toEqual([]);
  writeFileSync(
    join(folder, '17-order-events.json'),
    FILES['17-order-events.json'].replaceAll('FeeAmount":1', 'FeeAmount":10'),
  );
  expect(await filesRead('read_backtest_orders')).toEqual(['17-order-events.json']);
  expect((await call('analyze_backtest_orders', { path: '.' })).total_fees).toBe(10 * run.totals.fees);
});

test('nothing outside the allowed folder is read, by a link either, and a huge file is refused', async () => {
  const outside = scratchFolder(FILES);
  const { call, failure, folder } = await withFiles({ '17.json': FILES['17.json'], 'huge.txt': '' });
  symlinkSync(join(outside, '17-order-events.json'), join(folder, '17-order-events.json'));
  expect((await failure('read_backtest_orders', { path: outside })).code).toBe('permission');
  expect(await call('analyze_backtest_orders', { path: '17.json' })).toMatchObject({
    total_fees: null,
    complete: false,
  });
  truncateSync(join(folder, 'huge.txt'), 201e6);
  expect(await failure('read_backtest_orders', { path: 'huge.txt' })).toMatchObject({ code: 'limit_exceeded' });
});

test('a file with any one value replaced is read or refused with a cause', async () => {
  const small = leanFilesOf(simulateRun({ id: '17', orders: 9, takeProfitPercent: 1 }));
  const texts = { ...small, 'saved.json': JSON.stringify({ orders: run.orders.slice(0, 9) }) };
  const { raw, folder } = await withFiles(texts);
  const names = fc.constantFrom('17.json', '17-order-events.json', 'saved.json');
  const value = fc.oneof(
    fc.constantFrom(null, [], {}, '', -1, 0, 99, 1e300, 7e28, '__proto__', [[]]),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const property = fc.asyncProperty(names, fc.nat(), value, async (name, place, replacement) => {
    let values = 0;
    JSON.parse(texts[name], () => ++values);
    let seen = 0;
    const damaged = JSON.parse(texts[name], (_, held) => (seen++ === place % values ? replacement : held));
    writeFileSync(join(folder, name), JSON.stringify(damaged));
    for (const tool of ['analyze_backtest_orders', 'read_backtest_orders', 'read_backtest', 'read_backtest_chart']) {
      const { _meta, content } = await raw(tool, { path: name === 'saved.json' ? name : '17.json' });
      expect(_meta?.['dev.marketglass/error']?.code, content[0].text).not.toBe('internal');
    }
    writeFileSync(join(folder, name), texts[name]);
  });
  await fc.assert(property, { seed: 1, numRuns: 400, endOnFailure: true });
});

import { records } from '@marketglass/testing/results';
import { leanFilesOf, simulateRun } from '@marketglass/venue-quantconnect/simulator';
import { expect, test } from 'vitest';
import { order, SPY, withFiles } from './support.ts';

const analyse = async (files, path) => (await withFiles(files)).call('analyze_backtest_orders', { path });

const HEADER = 'Time,Symbol,Price,Quantity,Type,Status,Tag';
/** The sale closes the lot bought at 100, for 20. The other lot would give 10. */
const ROWS = [
  '2024-01-15T15:00:00Z,SPY,100,1,Market,Filled,',
  '2024-01-15T15:00:00Z,SPY,110,1,Market,Filled,',
  '2024-01-16T15:00:00Z,SPY,120,-1,Market,Filled,',
];
const unfilled = Array.from({ length: 20 }, (_, at) => `2024-01-17T15:00:00Z,SPY,0,${at + 1},Limit,Canceled,`);

test.each([
  ['newest first', [HEADER, ...ROWS.toReversed()]],
  [
    'a side column',
    [
      `${HEADER},Direction`,
      ...ROWS.map((row) => (row.includes(',-1,') ? `${row.replace(',-1,', ',1,')},Sell` : `${row},Buy`)),
    ],
  ],
  ['a bar and a semicolon in every tag', [HEADER, ...[...ROWS, ...unfilled].map((row) => `${row}"EMA | RSI; 30"`)]],
  ['a title in brackets and a footer', ['[Backtest] Blue Fox', HEADER, ...ROWS, 'Exported from QuantConnect']],
])('an orders CSV with %s gives the same profit', async (_, lines) => {
  expect(await analyse({ 'orders.csv': lines.join('\n') }, 'orders.csv')).toMatchObject({
    gross_pnl: 20,
    closed_trades: 1,
  });
});

test('an export pasted twice is pointed out', async () => {
  const { warnings } = await analyse({ 'orders.csv': [HEADER, ...ROWS, HEADER, ...ROWS].join('\n') }, 'orders.csv');
  expect(warnings).toContainEqual(expect.stringContaining('Rows that repeat another exactly (3)'));
});

test.each(['read_backtest_orders', 'read_backtest_trades'])('%s says when a symbol matches nothing', async (tool) => {
  const { call } = await withFiles({ 'orders.csv': [HEADER, ...ROWS].join('\n') });
  const note = 'Nothing that was read is for "SPYY". Its symbols include "SPY".';
  expect((await call(tool, { path: 'orders.csv', symbol: 'SPYY' })).warnings).toContain(note);
  expect((await call(tool, { path: 'orders.csv', symbol: 'spy', from: '2030' })).warnings.join()).not.toContain(
    'Nothing',
  );
});

const run = simulateRun({ id: '17', orders: 10, takeProfitPercent: 2 });
const { '17.json': result, '17-order-events.json': eventsText } = leanFilesOf(run);
const EVENTS = JSON.parse(eventsText).map((event, index) => ({ ...event, orderEventId: index }));

test.each([
  ['twice in one file', { '17-order-events.json': [...EVENTS, ...EVENTS] }],
  ["in a day's file too", { '17-order-events.json': EVENTS, '17-2022-01-03-order-events.json': EVENTS }],
])('events that stand %s count once', async (_, files) => {
  const figures = { total_fees: run.totals.fees, gross_pnl: run.totals.pnl, complete: true };
  expect(await analyse({ '17.json': result, ...files }, '17.json')).toMatchObject(figures);
});

test.each([
  [
    'beyond its quantity',
    { '17-order-events.json': [...EVENTS, ...EVENTS].map(({ orderEventId: _, ...event }) => event) },
  ],
  ['not a plain list of order events', { '17-order-events.json': { events: EVENTS } }],
  ['Several files could hold them', { 'a-order-events.json': EVENTS, 'b-order-events.json': EVENTS }],
])('events that cannot be trusted make the answer incomplete: %s', async (cause, files) => {
  const { complete, warnings } = await analyse({ '17.json': result, ...files }, '17.json');
  expect([complete, warnings.join()]).toEqual([false, expect.stringContaining(cause)]);
});

test.each([
  ['17.json', 'Log.txt', '17.json'],
  ['Blue Fox.json', 'Blue Fox_logs.txt', 'Blue Fox.json'],
  ['17 (1).json', '17-log (1).txt', '17 (1).json'],
  ['17.json', 'my log.txt', 'my log.txt'],
])('beside %s, the log %s is read', async (name, log, path) => {
  const { call } = await withFiles({ [name]: result, [log]: '2024-01-02 09:30:00 one\rtwo\r\nthree\n' });
  const { logs } = await call('read_backtest_logs', { path });
  expect(records(logs).map(({ text }) => text)).toEqual(['2024-01-02 09:30:00 one', 'two', 'three']);
});

test("an order that lacks its security's id goes by its ticker, unless two securities have that ticker", async () => {
  const orders = [order(1, SPY, [[1, 100]]), order(2, SPY, [[-1, 110]], { symbol: { value: 'SPY' } })];
  const matched = await analyse({ 'orders.json': orders }, 'orders.json');
  expect(matched).toMatchObject({ gross_pnl: 10, closed_trades: 1, symbols_left_open: 0, complete: true });
  const namesake = order(3, { ...SPY, id: 'SPY 2T' }, [[1, 5]]);
  const { complete, warnings } = await analyse({ 'orders.json': [...orders, namesake] }, 'orders.json');
  expect([complete, warnings.join()]).toEqual([false, expect.stringContaining("lack their security's id")]);
});

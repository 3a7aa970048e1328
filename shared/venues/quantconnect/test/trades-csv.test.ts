import { expect, test } from 'vitest';
import { readText } from '../src/files/contents.ts';

const ROWS = [
  'Entry Time,Symbols,Exit Time,Direction,Entry Price,Exit Price,Quantity,P&L,Fees,MAE,MFE,Drawdown,IsWin,Order Ids',
  '2024-01-04T15:00:00Z,"SPY   240119P00471000",2024-01-05T15:00:00Z,Sell,1.5,2.25,2,-150,2.6,-170,10,180,0,"\t3,4"',
  '2024-01-02T15:00:00Z,"SPY",2024-01-03T15:00:00Z,Buy,100,101.5,10,15,2,-3.5,20,5,1,"\t1,2"',
];
const day = (number) => Date.UTC(2024, 0, number, 15);
const TRADES = [
  { ticker: 'SPY', side: 'long', entryTime: day(2), exitTime: day(3), entryPrice: 100, exitPrice: 101.5, pnl: 15 },
  { side: 'short', quantity: 2, pnl: -150, fees: 2.6, mae: -170, mfe: 10, isWin: false, orderIds: [3, 4] },
];

test.each([
  ['as downloaded', ROWS.join('\n')],
  ['with a space after each line', ROWS.map((row) => `${row} \r\n`).join('')],
  [
    'as a German spreadsheet saves it',
    ROWS.join('\n')
      .replaceAll(',', ';')
      .replace(/(\d)\.(\d)/g, '$1,$2'),
  ],
  ['as pandas saves it, in a Markdown fence', ['```', ...ROWS, '```'].join('\n').replace(',0,"', ',0.0,"')],
  ['with a title and a total', ['My trades', ...ROWS, 'Total,,,,,,,-135,,,,,,'].join('\n')],
])('the trades CSV is read %s', (_, text) => {
  expect(readText(text)).toMatchObject({ kind: 'trades', trades: TRADES, completeness: { warnings: [] } });
});

test('an early export, which has no excursions, leaves them unknown', () => {
  const text = ROWS.join('\n').replace('MAE,MFE,', '').replace('-170,10,', '').replace('-3.5,20,', '');
  expect(readText(text).trades[1]).toMatchObject({ pnl: -150, mae: null, mfe: null });
});

test.each([
  [ROWS.join('\n').replace('Sell', 'Hold'), /Row 2: the direction is neither/],
  [ROWS.join('\n').replace(',-150,', ',,'), /Row 2: P&L is empty/],
  [ROWS.join('\n').replace('P&L', 'Profit'), /no column named P&L/],
  [ROWS.join('\n').replace(',2.6,', ',-2.6,').replace(',15,2,', ',15,-2,'), /Every fee is negative/],
])('a damaged trades CSV is refused with the cause (%#)', (text, message) => {
  expect(() => readText(text)).toThrow(message);
});

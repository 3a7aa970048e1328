import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openCsv, readCsvTable } from './csv.ts';

const cellsOf = (text) => readCsvTable(text, ['Symbol', 'Fill Price']).rows.map((row) => row.cells);

function allRows(text) {
  const rows = [];
  openCsv(text).some((cells) => rows.push(cells) < 0);
  return rows;
}

describe('readCsvTable', () => {
  it.each([
    ['a clean file', 'Symbol,Fill Price\nSPY,1\nQQQ,2\n'],
    ['semicolons', 'Symbol;Fill Price\nSPY;1\nQQQ;2'],
    ['tabs', 'Symbol\tFill Price\nSPY\t1\nQQQ\t2'],
    ['bars', 'Symbol|Fill Price\nSPY|1\nQQQ|2'],
    ['another letter case and order', 'FILL_PRICE,symbol\n1,SPY\n2,QQQ'],
    ['a byte order mark before a quote', '\uFEFF"Symbol","Fill Price"\nSPY,1\nQQQ,2'],
    ['title and empty rows', 'Orders, all of them\n\nSymbol;Fill Price\n;\nSPY;1\n  \nQQQ;2\n\n'],
    ['mixed line endings', 'Symbol,Fill Price\r\nSPY,"1"\rQQQ,2\n'],
    ['spaces after closing quotes', 'Symbol,Fill Price \r\n"SPY" ,"1" \r\nQQQ,"2" '],
    ['the header again', 'Symbol,Fill Price\nSPY,1\nSymbol,Fill Price\nQQQ,2'],
    ['a separator that ends each row', 'Symbol,Fill Price\nSPY,1,\nQQQ,2,'],
  ])('reads %s', (_, text) => {
    expect(cellsOf(text)).toEqual([
      { symbol: 'SPY', fillprice: '1' },
      { symbol: 'QQQ', fillprice: '2' },
    ]);
  });

  it.each([
    ['', 'The file is empty.'],
    ['Title\nSymbol,Price\nSPY,1', 'no column named Fill Price. Row 2 reads "Symbol, Price"'],
    ['Symbol,Fill Price,symbol\nSPY,1,QQQ', 'two columns named Symbol'],
    ['Symbol,Fill Price\n\nSPY,1,234.5', 'Row 3 has 3 cells where 2 are expected'],
    ['Symbol,Fill Price\nSPY,1\n"QQQ,2\nIWM,3', 'Row 3 has a quotation mark that is not closed'],
  ])('refuses %j with the cause', (text, cause) => {
    expect(() => cellsOf(text)).toThrow(cause);
  });
});

describe('openCsv', () => {
  it('gives back any quoted cells, wherever the stretches of a long file end', () => {
    const cell = fc.string({ unit: fc.constantFrom('a', ',', '"', '\n', ' ', 'é'), maxLength: 30 });
    const check = (pattern, ending) => {
      const rows = Array.from({ length: 4000 }, (_, at) => [String(at), ...pattern[at % pattern.length]]);
      const lines = rows.map((row) => row.map((value) => `"${value.replaceAll('"', '""')}"`).join(','));
      expect(JSON.stringify(allRows(lines.join(ending)))).toBe(JSON.stringify(rows));
    };
    const patterns = fc.array(fc.tuple(cell, cell), { minLength: 1 });
    fc.assert(fc.property(patterns, fc.constantFrom('\n', '\r\n'), check), { seed: 11, numRuns: 25 });
  });

  it('reads a row longer than a stretch, and refuses one without end', () => {
    expect(allRows(`a,b\n${'x'.repeat(100_000)},1\nc,d`).map((row) => row[1])).toEqual(['b', '1', 'd']);
    expect(() => allRows(`a,b\n"${'x,y\n'.repeat(400_000)}`)).toThrow('Row 2 is over 1048576 characters long');
  });
});

import { describe, expect, it } from 'vitest';
import { decimalReader } from './number-cells.ts';
import { isoTime } from './time.ts';
import { timeReader } from './time-cells.ts';

const decimals = (cells, separator) => cells.map(decimalReader(cells, separator));
const times = (cells, reading) => cells.map(timeReader(cells.map(String), reading)).map(isoTime);

describe('decimalReader', () => {
  it.each([
    [['1.234', '5'], ',', ['1.234', '5']],
    [['1,234', '2.5'], ',', ['1234', '2.5']],
    [['1,234', '2,5'], ';', ['1.234', '2.5']],
    [['1.234', '1.234.567'], ';', ['1234', '1234567']],
    [['1.234', '0.125'], ';', ['1.234', '0.125']],
    [['$1,234.50', '-$2.00', '(3.5)', '−4'], ',', ['1234.50', '-2.00', '-3.5', '-4']],
    [['1\u00a0234,5 €', '1,5E-07'], ';', ['1234.5', '1.5E-07']],
    [['₹12,34,567.80', '1’234.5'], ',', ['1234567.80', '1234.5']],
  ])('reads %j between %j', (cells, separator, expected) => {
    expect(decimals(cells, separator)).toEqual(expected);
  });

  it.each([
    [['1,234', '7'], ',', 'could hold a decimal mark or a thousands separator'],
    [['1.234', '7'], ';', 'could hold a decimal mark or a thousands separator'],
    [['1.5', '2,5'], ';', '"2,5" is not a number with the decimal point used elsewhere'],
    [['1,5', '2.5'], ';', '"2.5" is not a number with the decimal comma used elsewhere'],
    [['0x10'], ',', 'is not a number'],
    [[''], ',', 'is not a number'],
    [['12 5'], ',', 'is not a number'],
  ])('refuses %j between %j', (cells, separator, cause) => {
    expect(() => decimals(cells, separator)).toThrow(cause);
  });
});

describe('timeReader', () => {
  it.each([
    [['02/03/2024', '13/03/2024'], '2024-03-02T00:00:00Z'],
    [['02/03/2024', '02/13/2024'], '2024-02-03T00:00:00Z'],
    [['2/3/24 9:30', '2/13/24 9:30'], '2024-02-03T09:30:00Z'],
    [['3-Feb-99'], '1999-02-03T00:00:00Z'],
    [['20240203'], '2024-02-03T00:00:00Z'],
    [['202402030930'], '2024-02-03T09:30:00Z'],
    [['20240203093015'], '2024-02-03T09:30:15Z'],
    [['1,706,918,400,000'], '2024-02-03T00:00:00Z'],
    [['1706918400.0'], '2024-02-03T00:00:00Z'],
    [[1706918400000000], '2024-02-03T00:00:00Z'],
    [['2024-02-03 00:30:00+05:30'], '2024-02-02T19:00:00Z'],
  ])('reads the column %j', (cells, first) => {
    expect(times(cells)[0]).toBe(first);
  });

  it('follows milliseconds through 1970', () => {
    const dates = ['1962-01-02', '1969-12-31', '1970-01-01', '1970-01-20', '1971-02-05', '2024-02-03'];
    expect(times(dates.map(Date.parse))).toEqual(dates.map((date) => `${date}T00:00:00Z`));
  });

  it('applies the default zone only to times that name none', () => {
    const cells = ['2024-02-03 09:15', '2024-02-04 09:15', '2024-02-04 09:15Z'];
    const expected = ['2024-02-03T03:45:00Z', '2024-02-04T03:45:00Z', '2024-02-04T09:15:00Z'];
    expect(times(cells, { zoneMinutes: 330 })).toEqual(expected);
  });

  it.each([
    [['01/02/2024', '01/03/2024'], 'could have the day or the month first'],
    [['13/02/2024', '02/14/2024'], '"02/14/2024" is not a date'],
    [['2024-02-28 10:00', '2024-02-30 10:00'], '"2024-02-30" is not a date'],
    [['1.70692E+12'], 'rounded by a spreadsheet'],
    [['45325'], "a spreadsheet's count of days"],
    [['7'], 'is not a time in epoch seconds'],
    [['99999999999999'], 'is not a time in epoch seconds'],
  ])('refuses the column %j', (cells, cause) => {
    expect(() => times(cells)).toThrow(cause);
  });
});

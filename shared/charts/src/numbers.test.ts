import { expect, test } from 'vitest';
import { returnFigure } from './model/calendar.ts';
import { columnFormat, formatAmount, formatChange, formatStat } from './numbers.ts';

test.each([-0, -1e-12, -0.004, 0.004])('%d never shows as a zero with a sign', (value) => {
  const figures = [
    formatAmount(value),
    formatChange(value),
    formatStat({ value, unit: '%', isChange: true }),
    formatStat({ value, unit: 'USD', isChange: true }),
    returnFigure({ returnPct: value }),
    columnFormat([1.25])(value),
  ];
  expect(figures.filter((figure) => /^[+−-][0.]*%?$/.test(figure))).toEqual([]);
});

test('prices in a column have the same decimals', () => {
  const write = (values) => values.map(columnFormat(values));
  expect(write([64_250.5, 64_251, 64_252.25])).toEqual(['64,250.50', '64,251.00', '64,252.25']);
  expect(write([0.00000712, 0.000007])).toEqual(['0.00000712', '0.00000700']);
});

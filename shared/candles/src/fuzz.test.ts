import { CodedError } from '@marketglass/core/errors';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readCandles } from './read.ts';

const FIELDS = ['time', 'open', 'high', 'low', 'close', 'volume'];
const SEEDED = { seed: 2024, numRuns: 400 };

const cents = fc.integer({ min: 1, max: 500_000_000 });
const candles = fc.array(fc.tuple(cents, cents, cents, cents, fc.nat()), { minLength: 1, maxLength: 20 }).map((rows) =>
  rows.map(([a, b, c, d, volume], at) => {
    const prices = [a, Math.max(a, b, c, d), Math.min(a, b, c, d), d].map((price) => price / 100);
    return [Date.UTC(2024, 0, 13) + at * 3_600_000, ...prices, volume];
  }),
);
const TIME_SPELLINGS = [
  (time) => time,
  (time) => time / 1000,
  (time) => time * 1000,
  (time) => new Date(time).toISOString(),
  (time) => new Date(time).toUTCString(),
  ...['en-US', 'en-GB', 'de-DE'].map(
    (locale) => new Intl.DateTimeFormat(locale, { timeZone: 'UTC', dateStyle: 'short', timeStyle: 'short' }).format,
  ),
];
const style = fc.record({
  separator: fc.constantFrom(',', ';', '\t', '|'),
  ending: fc.constantFrom('\n', '\r\n', '\r', '\n\n'),
  title: fc.constantFrom('', '\uFEFF', 'Prices; hourly, in EUR\n\n', 'sep=;\n'),
  numbers: fc.constantFrom(
    ...['en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN'].map(
      (locale) => new Intl.NumberFormat(locale, { minimumFractionDigits: 2 }),
    ),
  ),
  spellTime: fc.constantFrom(...TIME_SPELLINGS),
  order: fc.shuffledSubarray([0, 1, 2, 3, 4, 5], { minLength: 6 }),
  capitals: fc.boolean(),
  newestFirst: fc.boolean(),
});

function save(rows, { separator, ending, title, numbers, spellTime, order, capitals, newestFirst }) {
  const body = rows.map(([time, ...rest]) => [String(spellTime(time)), ...rest.map(numbers.format)]);
  const table = [
    FIELDS.map((name) => (capitals ? name.toUpperCase() : name)),
    ...(newestFirst ? body.reverse() : body),
  ];
  const quoted = (cell) => (cell.includes(separator) ? `"${cell}"` : cell);
  return title + table.map((cells) => order.map((at) => quoted(cells[at])).join(separator)).join(ending);
}

const rowsOf = ({ bars }) => Array.from(bars.time, (_, at) => FIELDS.map((field) => bars[field][at]));

function expectSoundOrRefused(input) {
  let data;
  try {
    data = readCandles(input);
  } catch (error) {
    if (!(error instanceof CodedError)) throw error;
    expect(error.message.length).toBeLessThan(800);
    return;
  }
  for (const rows of data.series.map(rowsOf)) {
    expect(rows.length).toBeGreaterThan(0);
    rows.forEach(([time, open, high, low, close], at) => {
      expect(new Date(time).getTime()).toBeGreaterThan(rows[at - 1]?.[0] ?? Number.NEGATIVE_INFINITY);
      expect(low > 0 && low <= Math.min(open, close) && Math.max(open, close) <= high && Number.isFinite(high)).toBe(
        true,
      );
    });
  }
}

it('reads the same candles however a spreadsheet saves them', () => {
  const check = (rows, saved) => void expect(readCandles(save(rows, saved)).series.map(rowsOf)).toEqual([rows]);
  fc.assert(fc.property(candles, style, check), SEEDED);
});

it('gives sound bars or a coded error for a damaged file', () => {
  const text = fc.oneof(
    fc.tuple(candles, style).map(([rows, saved]) => save(rows, saved)),
    candles.map((rows) => JSON.stringify({ X: rows })),
  );
  const junk = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 4 }),
    fc.constantFrom('"', '\n', ',', ';', '-', 'e99', '[', '{}', 'null'),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), junk), { minLength: 1, maxLength: 3 });
  const damage = (whole, [place, cut, added]) =>
    whole.slice(0, place % whole.length) + added + whole.slice((place % whole.length) + cut);
  fc.assert(
    fc.property(text, edits, (whole, all) => expectSoundOrRefused(all.reduce(damage, whole))),
    SEEDED,
  );
});

it('gives sound bars or a coded error for JSON of any shape', () => {
  const key = fc.constantFrom(
    ...FIELDS,
    'data',
    'columns',
    'index',
    'prices',
    'symbol',
    'code',
    'msg',
    'toString',
    '__proto__',
    '1710201600',
  );
  const leaf = fc.oneof(key, fc.constantFrom(null, true, 0, 5, 1710201600, 1e308, '2024-03-12', '00:00', ''));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.array(tie('value'), { maxLength: 6 }),
      fc.dictionary(key, tie('value'), { maxKeys: 4 }),
    ),
  }));
  fc.assert(
    fc.property(value, (json) => expectSoundOrRefused(JSON.stringify(json))),
    { ...SEEDED, numRuns: 3000 },
  );
});

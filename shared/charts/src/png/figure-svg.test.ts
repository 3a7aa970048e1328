import { toBars } from '@marketglass/core/bars';
import { registerSecret } from '@marketglass/core/secrets';
import { DAY, HOUR } from '@marketglass/core/time';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { thin } from '../model/thin.ts';
import { COLORS } from '../palette.ts';
import { figureSvg } from './figure-svg.ts';
import { toPng } from './png.ts';
import { valueAxis } from './value-axis.ts';

const START = Date.UTC(2024, 0, 1);
const hourly = (values) => values.map((_, at) => START + at * HOUR);
const texts = (svg) => [...svg.matchAll(/<text[^>]*>([^<]*)<\/text>/g)].map((match) => match[1]);

const candles = (rows, more = {}) => ({ title: 'T', prices: [{ symbol: 'X', ...toBars(rows) }], ...more });

/** Each part of a figure, drawn from the same values and with the same text wherever it takes any. */
const PARTS = {
  equity: (name, values) => ({
    currency: name,
    stats: [{ label: name, value: values[0] ?? null, unit: name }],
    equity: { name, time: hourly(values), values, benchmark: { name, time: hourly(values), values } },
    trades: [{ side: 'long', entryTime: START, exitTime: null }],
    notes: [name],
  }),
  line: (name, values) => ({ lines: [{ title: name, unit: name, series: [{ name, time: hourly(values), values }] }] }),
  bar: (name, values) => ({
    bars: ['step', 'name'].map((by) => ({ title: name, by, bars: values.map((value) => ({ label: name, value })) })),
  }),
  heat: (name, values) => ({
    heatMap: {
      valueName: name,
      x: { name, values: values.map(() => name) },
      y: { name, values: [name] },
      values,
      best: { column: 0, row: 0 },
    },
  }),
  calendar: (_, values) => ({
    months: values.map((returnPct, at) => ({ month: `${2000 + (at % 50)}-01`, returnPct })),
  }),
  candle: (name, values) => ({
    prices: [
      {
        symbol: name,
        ...toBars(hourly(values).map((time, at) => [time, ...Array(5).fill(values[at])])),
        plots: [
          { name, values: values.toReversed() },
          { name, values, pane: name },
        ],
      },
    ],
  }),
};
const CHARTS = Object.fromEntries(
  Object.entries(PARTS).map(([kind, part]) => [
    kind,
    (title, values) => figureSvg({ title, subtitle: title, ...part(title, values) }),
  ]),
);

describe.each(Object.entries(CHARTS))('the %s chart', (_, draw) => {
  it('keeps markup, control characters and endless labels as short text', async () => {
    const svg = draw(`</text><image href="x"/>&amp;\0\u001b\u202e\ud800\uffff${'long '.repeat(5000)}`, [3, 5, 4]);
    expect(svg).not.toMatch(/<image|\p{C}/u);
    expect(texts(svg)[0]).toMatch(/^&#60;\/text&#62;&#60;image href="x"\/&#62;&#38;amp; long .{0,100}…$/);
    expect((await toPng(svg)).length).toBeGreaterThan(1000);
  });

  it('says when there is nothing to draw', () => {
    expect(texts(draw('Title', []))).toContain('No data to draw');
  });

  it('places everything, whatever the values', () => {
    const value = fc.oneof(fc.double(), fc.double({ min: -1e6, max: 1e6 }), fc.constantFrom(0, 1, Number.NaN));
    const check = (values) => void expect(draw('T', values)).not.toMatch(/="[^"]*(NaN|Infinity|undefined)/);
    fc.assert(fc.property(fc.array(value), check), { seed: 5, numRuns: 150 });
  });

  it('stays small for a long series', () => {
    const values = Array.from({ length: 30_000 }, (_, at) => 100 + Math.sin(at));
    expect(draw('T', values).length).toBeLessThan(300_000);
  });
});

it('is a PNG in which text really shows', async () => {
  const svg = CHARTS.line('Title', [3, 5, 4]);
  const [png, withoutText] = await Promise.all([svg, svg.replace(/<text.*?<\/text>/g, '')].map(toPng));
  expect(Buffer.from(png).toString('latin1', 1, 4)).toBe('PNG');
  expect(Buffer.from(png).readUInt32BE(16)).toBe(1200);
  expect(png.length).toBeGreaterThan(withoutText.length + 1000);
});

it('keeps a registered key out of the picture', () => {
  registerSecret('not-a-real-key');
  expect(texts(CHARTS.line('with not-a-real-key', [1, 2]))[0]).toBe('with [redacted]');
});

describe('value axes', () => {
  it.each([
    [[98_000, 131_000], '', ['100,000', '110,000', '120,000', '130,000']],
    [[6.8e-6, 7.1e-6], '', ['0.0000068', '0.0000069', '0.0000070', '0.0000071']],
    [[0, 3e9], '$', ['$0', '$1B', '$2B', '$3B']],
    [[-30, 0], '%', ['−30%', '−20%', '−10%', '0%']],
    [[1e-12, 4e-12], '', ['1e-12', '2e-12', '3e-12', '4e-12']],
    [[5_000_001, 5_000_004], '', ['5,000,001', '5,000,002', '5,000,003', '5,000,004']],
  ])('labels %j', (extent, unit, labels) => {
    expect(valueAxis(extent, 0, 150, { unit }).ticks.map(({ label }) => label)).toEqual(labels);
  });

  it('has distinct labels at any magnitude and spread', () => {
    const check = (power, spread, mayBeLog) => {
      const { ticks } = valueAxis([1.37 * 10 ** power, 1.37 * (10 ** power + 10 ** (power + spread))], 0, 400, {
        mayBeLog,
      });
      expect(ticks.length).toBeGreaterThan(2);
      expect(new Set(ticks.map(({ label }) => label)).size).toBe(ticks.length);
    };
    fc.assert(fc.property(fc.integer({ min: -20, max: 20 }), fc.integer({ min: -17, max: 12 }), fc.boolean(), check), {
      seed: 5,
      numRuns: 300,
    });
  });
});

it('thins a series without losing a spike, an end or a break', () => {
  const values = Object.assign(Array(10_000).fill(5), { 1234: 99, 1235: -99 }).fill(null, 5000, 6000);
  const runs = thin({ time: values.map((_, at) => at), values }, (time) => time / 1000);
  expect(runs.map((run) => [run[0], run.at(-1)])).toEqual([
    [0, 4999],
    [6000, 9999],
  ]);
  expect(runs[0]).toEqual(expect.arrayContaining([1234, 1235]));
  expect(runs.flat().length).toBeLessThanOrEqual(40);
});

describe('what the pictures say', () => {
  const time = hourly([0, 0, 0]);
  const benchmark = { name: 'Buy and hold', time, values: [100, 80, 120] };
  const run = { title: 'T', equity: { time, values: [90, 90, 95], startingBalance: 100, benchmark } };

  it('measures return and drawdown from the starting balance, and marks each trade', () => {
    const svg = figureSvg({
      ...run,
      trades: [{ side: 'short', entryTime: START, exitTime: START + HOUR, pnl: -10 }],
    });
    expect(texts(svg)).toEqual(
      expect.arrayContaining([
        'Strategy −5%',
        'Buy and hold +20%',
        'Drawdown, deepest −10%',
        'Short entry',
        'Losing exit',
      ]),
    );
    expect(texts(svg)).not.toContain('Winning exit');
    // One in the legend and one on the curve.
    expect(svg.match(new RegExp(`<circle[^>]*${COLORS.down}`, 'g'))).toHaveLength(2);
  });

  it('marks trades at their prices where there are candles, and names the currency', () => {
    const rows = time.map((open) => [open, 10, 20, 10, 20, 1]);
    const trade = { side: 'long', entryTime: START, entryPrice: 10, exitTime: START + HOUR, exitPrice: 16, pnl: 6 };
    const trades = [trade, { ...trade, symbol: 'Another', pnl: -1 }];
    const svg = figureSvg(candles(rows, { ...run, currency: 'EUR', trades }));
    const [, exit, ...others] = svg.match(/(?<=<circle cx="[\d.]+" cy=")[\d.]+/g).map(Number);
    const [, labelY] = /<text x="[\d.]+" y="([\d.]+)"[^>]*>16</.exec(svg);
    expect([Math.abs(labelY - exit) < 6, others]).toEqual([true, []]);
    expect(texts(svg)).toEqual(expect.arrayContaining(['Equity (EUR)', 'Long entry', 'Winning exit']));
  });

  it('gives a gain one colour, whatever stands beside it, and an empty month its place', () => {
    const draw = (bars) => figureSvg({ title: 'T', bars: [{ title: 'B', by: 'month', isChange: true, bars }] });
    const gain = { label: '2024-01', value: 5 };
    const mixed = draw([gain, { label: '2024-03', value: -5 }]);
    const fills = (svg) => svg.match(/(?<=<rect x[^>]*fill=")#\w+/g);
    expect([fills(draw([gain])), fills(mixed)]).toEqual([[COLORS.up], [COLORS.up, COLORS.down]]);
    expect(texts(mixed)).toContain('2024-02');
  });

  it('marks a part of a month, and keeps a year with no months', () => {
    const months = [
      { month: '2022-12', returnPct: -0.01, isPartial: true },
      { month: '2024-01', returnPct: 2.5 },
    ];
    expect(texts(figureSvg({ title: 'T', months })).slice(-5)).toEqual(['2022', '0.0*', '2023', '2024', '+2.5']);
  });

  it('counts trades that are too many to mark', () => {
    const trades = Array.from({ length: 90 }, (_, at) => ({
      side: 'long',
      entryTime: START,
      exitTime: START + HOUR,
      pnl: at - 59,
    }));
    expect(texts(figureSvg({ ...run, trades }))).toEqual(
      expect.arrayContaining(['Winning exits (30)', 'Losing exits (60)']),
    );
  });

  it('names the best cell of a heat map, and cells with no result', () => {
    const axes = { x: { name: 'fast', values: [5, 10] }, y: { name: 'slow', values: [50, 100] } };
    const svg = figureSvg({
      title: 'T',
      heatMap: { ...axes, valueName: 'Sharpe', values: [0.5, null, -0.25, 1.5], best: { column: 1, row: 1 } },
    });
    expect(texts(svg)).toEqual(
      expect.arrayContaining(['Sharpe: best 1.5 at fast 10, slow 100 · grey has no result', '0.50', '−0.25', '1.50']),
    );
  });

  it('joins candles without losing the extremes, and says so', () => {
    const rows = Array.from({ length: 1000 }, (_, at) => [START + at * HOUR, 10, at === 500 ? 19 : 11, 9, 10, 1]);
    expect(texts(figureSvg(candles(rows)))).toContain('Open 10 · High 19 · Low 9 · Last 10 · each candle joins 3 bars');
  });

  it('labels candles only with days on which the market was open', () => {
    const rows = [0, 1, 2, 3, 4, 7, 8, 9].map((day) => [START + day * DAY, 10, 11, 9, 10, Number.NaN]);
    const days = texts(figureSvg(candles(rows))).filter((label) => label.endsWith('Jan'));
    expect(days).toEqual([1, 2, 3, 4, 5, 8, 9, 10].map((day) => `${day} Jan`));
  });

  it('says how many series it leaves out', () => {
    const series = Array.from({ length: 11 }, (_, at) => ({ name: `S${at}`, time: [START], values: [at] }));
    expect(texts(figureSvg({ title: 'T', lines: [{ title: 'L', series }] }))).toContain('The first 8 of 11 series');
  });
});

it('a heat map gives no minus sign to a figure that rounds to zero', () => {
  const labels = texts(CHARTS.heat('t', [-0.001, -0.5, 1]));
  expect(labels).toEqual(expect.arrayContaining(['0.00', '−0.50', '1.00']));
  expect(labels).not.toContain('−0.00');
});

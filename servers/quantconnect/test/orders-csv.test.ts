import { records } from '@marketglass/testing/results';
import { expect, test, vi } from 'vitest';
import { withFiles } from './support.ts';

// The SVG stands in for the PNG, so that its words can be read.
vi.mock('@marketglass/charts/png', () => ({ toPng: async (svg) => Buffer.from(svg) }));

const HEADER = 'Time,Symbol,Price,Quantity,Type,Status,Tag';
const path = 'orders.csv';

const row = (day, symbol, price, quantity, type = 'Market', tag = '') =>
  `2024-01-${day}T15:00:00Z,${symbol},${price},${quantity},${type},Filled,${tag}`;
const roundTrip = (symbol, quantity, entry, exit) => [
  row(15, symbol, entry, quantity),
  row(16, symbol, exit, -quantity),
];
const withCsv = (rows, header = HEADER) => withFiles({ [path]: [header, ...rows].join('\n') });
const analyse = async (rows, args = {}, header = HEADER) =>
  (await withCsv(rows, header)).call('analyze_backtest_orders', { path, ...args });
const cells = (table, ...names) => records(table).map((record) => names.map((name) => record[name]));

const PAIRS = [...roundTrip('EURUSD', 10_000, 1.08, 1.09), ...roundTrip('USDJPY', 10_000, 150, 149)];

test('dollars and yen are never added, ranked or drawn together', async () => {
  const rows = [...PAIRS, ...roundTrip('GBPJPY', 1000, 190, 185), ...roundTrip('SPY', 10, 470, 440)];
  const { raw } = await withCsv(rows);
  const { structuredContent: analysis, content } = await raw('analyze_backtest_orders', {
    path,
    top: 2,
    generate_chart: true,
  });
  expect(analysis).toMatchObject({ gross_pnl: null, volume: null, account_gross_pnl: null });
  const totals = [
    ['USD', -200],
    ['JPY', -15_000],
  ];
  expect(cells(analysis.by_currency, 'currency', 'gross_pnl')).toEqual(totals);
  expect(cells(analysis.pnl_by_month, 'currency', 'gross_pnl')).toEqual(totals);
  expect(cells(analysis.pnl_by_symbol, 'symbol').flat()).toEqual(['SPY', 'USDJPY']);
  expect(cells(analysis.worst_trades, 'pnl', 'currency')).toEqual([
    [-10_000, 'JPY'],
    [-300, 'USD'],
    [-5000, 'JPY'],
  ]);
  const panels = Buffer.from(content[1].data, 'base64')
    .toString()
    .match(/(?<=before fees \()\w+/g);
  expect(panels).toEqual(['USD', 'USD', 'JPY', 'JPY']);
});

test("each security's currency is read from its name", async () => {
  const currencies = {
    EURUSD: 'USD',
    USDJPY: 'JPY',
    DE30EUR: 'EUR',
    ETHBTC: 'BTC',
    BTCUSDT: 'USDT',
    BTCBUSD: 'BUSD',
    ARBUSD: 'USD',
    USDTUSD: 'USD',
    FESX15H24: 'EUR',
    ES15H24: 'USD',
    GBTC: 'USD',
    BTCXYZ: null,
  };
  const { call } = await withCsv(Object.keys(currencies).flatMap((symbol) => roundTrip(symbol, 1, 2, 3)));
  const { trades } = await call('read_backtest_trades', { path });
  expect(Object.fromEntries(cells(trades, 'symbol', 'currency'))).toEqual(currencies);
});

test.each([
  ['C', 1, 4700, 'Automatic Exercise. Underlying: 4839.81', 8981],
  ['P', -1, 4700, 'Assigned. Underlying: 4600.5. Loss: -4950', -4950],
  ['C', 1, 0, 'OTM. Underlying: 4650', -5000],
  ['C', 1, 4700, '', null],
])(
  'an SPX option (%s, %i) entered at 50 and exercised at %i with the tag %j makes %s',
  async (right, quantity, price, tag, pnl) => {
    const symbol = `SPX   240119${right}04700000`;
    const analysis = await analyse([
      row(15, symbol, 50, quantity),
      row(19, symbol, price, -quantity, 'Option Exercise', tag),
    ]);
    expect(analysis.gross_pnl).toBe(pnl);
    expect(records(analysis.pnl_by_symbol)[0].gross_pnl ?? null).toBe(pnl);
    expect(analysis).toMatchObject({
      winning_trades: pnl === null ? null : Number(pnl > 0),
      unsettled_trades: Number(pnl === null),
    });
  },
);

test("without a Type column, an exercise's strike is not taken for a premium", async () => {
  const rows = [row(15, 'SPX   240119C04700000', 50, 1), row(19, 'SPX   240119C04700000', 4700, -1)];
  const untyped = rows.map((line) => line.replace('Market,', ''));
  expect((await analyse(untyped, {}, HEADER.replace('Type,', ''))).gross_pnl).toBeNull();
});

test('an order that can wait has no fill time, so there are no months to give, draw or filter by', async () => {
  const { call, failure } = await withCsv([row(15, 'SPY', 100, 1), row(31, 'SPY', 110, -1, 'Market On Open')]);
  expect(await call('analyze_backtest_orders', { path })).toMatchObject({
    gross_pnl: 10,
    pnl_by_month: { rows: [] },
    complete: false,
  });
  const { trades, complete } = await call('read_backtest_trades', { path });
  expect([cells(trades, 'exit_time', 'exit_ordered_at'), complete]).toEqual([
    [[undefined, '2024-01-31T15:00:00Z']],
    false,
  ]);
  expect((await failure('read_backtest_trades', { path, from: '2024-02' })).message).toMatch(/need exit times/);
  expect((await failure('analyze_backtest_orders', { path, generate_chart: true })).message).toMatch(
    /when its orders filled/,
  );
});

test("even market orders' months are not given as complete", async () => {
  const analysis = await analyse(roundTrip('SPY', 1, 100, 110));
  expect([cells(analysis.pnl_by_month, 'month', 'gross_pnl'), analysis.complete]).toEqual([[['2024-01', 10]], false]);
});

const withFees = (rows, ...fees) => rows.map((line, index) => `${line},${fees[index % fees.length]}`);

test('a Fee column is read, and a column that is not read is named', async () => {
  const { call } = await withCsv(withFees(roundTrip('SPY', 1, 100, 110), '1.25,x', '0.5,y'), `${HEADER},Fee,Broker`);
  const analysis = await call('analyze_backtest_orders', { path });
  expect(analysis).toMatchObject({ total_fees: 1.75, closed_trade_fees: 1.75 });
  expect(analysis.warnings).toContain('These columns are not read: "broker".');
  expect(cells((await call('read_backtest_orders', { path })).orders, 'fee').flat()).toEqual([1.25, 0.5]);
});

test('an empty fee is unknown, and fees keep their own currency', async () => {
  expect((await analyse(withFees(roundTrip('SPY', 1, 100, 110), 1, ''), {}, `${HEADER},Fee`)).total_fees).toBeNull();
  const { fees_by_currency } = await analyse(withFees(PAIRS, '2,USD'), {}, `${HEADER},Commission,Fee Currency`);
  expect(records(fees_by_currency)).toEqual([{ currency: 'USD', amount: 8 }]);
});

test.each([
  [withFees(PAIRS, 2), /Add a Fee Currency column/],
  [withFees(roundTrip('SPY', 1, 100, 110), -1), /cost or a rebate/],
])('fees that could be read two ways are refused (%#)', async (rows, cause) => {
  const { failure } = await withCsv(rows, `${HEADER},Fee`);
  expect((await failure('analyze_backtest_orders', { path })).message).toMatch(cause);
});

test("a root's multiplier applies to its futures and not to the share of that name", async () => {
  const rows = [...roundTrip('CL', 1, 80, 81), ...roundTrip('CL20H24', 1, 70, 72)];
  expect((await analyse(rows, { multipliers: { CL: 500 } })).gross_pnl).toBe(1001);
});

test('a filter by type is incomplete where orders state none', async () => {
  const { call } = await withCsv([row(15, 'SPY', 100, 1, '')]);
  expect(await call('read_backtest_orders', { path, type: 'combo_market' })).toMatchObject({
    total: 0,
    complete: false,
  });
});

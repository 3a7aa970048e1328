import { DAY, HOUR } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { JANUARY, listing, mountPortfolio, perpetual, refuse, spot, venueOf } from './portfolio-venue.ts';

let entries = 0;
const entry = (day, type, asset, amount, symbol = null) => ({
  id: String(++entries),
  time: JANUARY + day * DAY + HOUR,
  type,
  asset,
  amount,
  symbol,
  wallet: null,
  venueType: type,
});

const MARKETS = [spot('BTC', 'USDT', 1, { closes: [40_000, 50_000] }), perpetual('ETH', 'USDT', 1)];
const LEDGER = [
  entry(0, 'realized_pnl', 'BTC', 0.01, 'BTCUSD'),
  entry(1, 'realized_pnl', 'BTC', -0.002, 'BTCUSD'),
  entry(1, 'fee', 'USDT', -0.1, 'ETHUSDT'),
  entry(1, 'fee', 'USDT', -0.2, 'ETHUSDT'),
  entry(1, 'funding', 'USDT', 2, 'ETHUSDT'),
  entry(0, 'deposit', 'USDT', 1000),
  entry(1, 'withdrawal', 'BTC', -0.1),
  entry(1, 'transfer', 'USDT', 700),
  entry(1, 'trade', 'USDT', 900),
  entry(1, 'other', 'USDT', 3),
  entry(2, 'realized_pnl', 'USDT', 5000),
];
const SPAN = { start: '2025-01-01', end: '2025-01-03' };

const alpha = (ledger = LEDGER) => venueOf('alpha', MARKETS, { default: { ledger } });
const pnlOf = async (venues, args) => (await mountPortfolio(venues)).call('all_get_pnl', { ...SPAN, ...args });

test("converts at each day's close, in decimals, and counts no transfer or trade as profit", async () => {
  const result = await pnlOf([alpha()]);
  const figures = {
    realized_pnl: 300,
    fees_paid: 0.3,
    funding_paid: -2,
    net_pnl: 301.7,
    deposits: 1000,
    withdrawals: 5000,
  };
  expect(result).toMatchObject({ ...figures, complete: true, pricing: { USDT: 'taken as 1 USD' } });
  expect(records(result.pnl)).toEqual([{ account: 'alpha', status: 'ok', complete: true, ...figures }]);
  expect(result.warnings).toEqual([expect.stringContaining('Spot sales'), expect.stringContaining('There are 1.')]);
});

test.each([
  ['day', { '2025-01-01': 400, '2025-01-02': -98.3 }],
  ['symbol', { BTCUSD: 300, ETHUSDT: 1.7, null: 0 }],
])('groups by %s', async (grouping, expected) => {
  const { pnl } = await pnlOf([alpha()], { group_by: grouping });
  expect(records(pnl).map((row) => [String(row[grouping]), row.net_pnl])).toEqual(Object.entries(expected));
});

test("takes a day that its own venue lacks from another's, and else leaves the amount out and says so", async () => {
  const ledger = [entry(1, 'realized_pnl', 'BTC', 1), entry(2, 'realized_pnl', 'BTC', 1), entry(1, 'fee', 'ZZZ', -4)];
  const beta = venueOf('beta', [spot('BTC', 'USD', 1, { closes: [1, 2, 60_000] })], { default: {} });
  const result = await pnlOf([alpha(ledger), beta], { end: '2025-01-04' });
  expect(result).toMatchObject({ realized_pnl: 110_000, fees_paid: null, net_pnl: 110_000, complete: false });
  expect(result.warnings[0]).toBe('alpha: The totals leave out -4 ZZZ of fee, with no price on the day.');
});

test('says from when a short history is whole, and names an account that failed', async () => {
  const short = async () => ({ ...listing([entry(1, 'fee', 'USDT', -1)]), wholeFrom: JANUARY + DAY });
  const result = await pnlOf([alpha(short), venueOf('beta', [], { default: { ledger: refuse('auth') } })]);
  expect(result).toMatchObject({ net_pnl: -1, whole_from: '2025-01-02T00:00:00Z', complete: false });
  expect(records(result.pnl)[1]).toMatchObject({ account: 'beta', status: 'auth', net_pnl: null });
});

test('reads a period from start or up to end, and refuses all three', async () => {
  const { call, failure } = await mountPortfolio([alpha()]);
  const day = { start: '2025-01-02T00:00:00Z', end: '2025-01-03T00:00:00Z' };
  expect(await call('all_get_pnl', { period: '1d', start: day.start })).toMatchObject(day);
  expect(await call('all_get_pnl', { period: '1d', end: day.end })).toMatchObject(day);
  expect(await failure('all_get_pnl', { period: '1d', ...day })).toMatchObject({ code: 'invalid_input' });
});

test('lists the ledger newest first, by type, a page at a time', async () => {
  const { call } = await mountPortfolio([alpha()]);
  const args = { ...SPAN, type: 'fee', limit: 1 };
  const first = await call('all_get_ledger', args);
  const second = await call('all_get_ledger', { ...args, cursor: first.next_cursor });
  expect([...records(first.entries), ...records(second.entries)]).toMatchObject([
    { account: 'alpha', time: '2025-01-02T01:00:00Z', type: 'fee', asset: 'USDT', amount: -0.1, base: 'ETH' },
    { amount: -0.2 },
  ]);
  expect(second.next_cursor).toBeUndefined();
});

import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { btse, envelope, F, refuse, W } from '../../test/support.ts';

const TOOL = 'btse_get_wallet_history';
const HISTORY = `${W}/walletHistory`;
const SPOT_LEGACY = '/spot/api/v3.2/user/wallet_history';
const FUTURES_LEGACY = `${F}/user/wallet_history`;
const DAY = 86_400_000;
const START = Date.now() - 3 * DAY;
const RECENT = { start: new Date(START).toISOString() };
const gone = () => new Response(null, { status: 404 });

const entry = (id, fields = {}) => ({
  transactionRef: String(id),
  transactionTime: START + id * 1000,
  type: 'FUNDING',
  status: 'COMPLETED',
  walletName: 'CROSS@',
  asset: 'USDT',
  netAmount: '-0.5',
  ...fields,
});

const legacyEntry = (id, wallet, fields = {}) => ({
  orderId: id,
  timestamp: START + id * 1000,
  type: 110,
  status: 10,
  wallet,
  currency: 'USDT',
  amount: -0.5,
  ...fields,
});

/** Wallet v1 with these rows for each wallet type; it refuses any other type. */
const byWallet =
  (rows) =>
  ({ query }) =>
    rows[query.walletType] ? envelope(rows[query.walletType]) : refuse(400, -2, 'Invalid walletType')();

const idsOf = ({ entries }) => records(entries).map(({ id }) => Number(id));

test.each(['fee', 'fees'])("a coin's spot entries come from wallet v1, with the fee under %s", async (key) => {
  const fields = { type: 'WITHDRAW', walletName: 'SPOT@', asset: 'ETH', amount: '2', netAmount: '1.99', [key]: '0.01' };
  const { call, sentTo } = await btse({ [HISTORY]: [entry(1, fields)] });
  const result = await call(TOOL, { ...RECENT, symbol: 'ETH-USDT' });
  expect(records(result.entries)).toMatchObject([
    { id: '1', wallet: 'spot', type: 'withdraw', status: 'completed', asset: 'ETH', amount: 2, fee: 0.01 },
  ]);
  expect(result).toMatchObject({ complete: true, warnings: [] });
  expect(sentTo(HISTORY).map(({ query }) => query)).toEqual([
    { walletType: 'SPOT', asset: 'ETH', startTime: String(START - 1), pageSize: '100' },
  ]);
  expect(sentTo(SPOT_LEGACY)).toEqual([]);
});

test('counts each entry once on both sides of a move to the unified wallet', async () => {
  const { call } = await btse({
    [HISTORY]: byWallet({ CROSS: [entry(1)], UNIFIED: [entry(5, { walletName: 'UNIFIED@' })] }),
    [FUTURES_LEGACY]: [
      legacyEntry(1, 'CROSS@'),
      legacyEntry(1, 'Wallet'),
      legacyEntry(2, 'ISOLATED@ETH-PERP-USDT'),
      legacyEntry(5, 'VIRTUAL|1@BTC-PERP-USDT#1', { orderId: 905 }),
    ],
  });
  const result = await call(TOOL, { ...RECENT, market: 'futures' });
  expect([idsOf(result), result.complete]).toEqual([[5, 2, 1], true]);
  expect(records(result.totals)).toMatchObject([{ type: 'funding', entries: 3, amount: -1.5 }]);
});

test.each([
  [0, 100],
  [1, 100],
  [0, 20],
  [1, 20],
])('reads every page when they count from %i and hold %i rows', async (firstPage, cap) => {
  const rows = Array.from({ length: 130 }, (_, index) => entry(index + 1));
  function paged({ query }) {
    const page = Number(query.currentPage ?? firstPage) - firstPage;
    return byWallet({ CROSS: rows.slice(page * cap, (page + 1) * cap) })({ query });
  }
  const { call } = await btse({ [HISTORY]: paged, [FUTURES_LEGACY]: [] });
  expect(await call(TOOL, { ...RECENT, market: 'futures' })).toMatchObject({ total: 130, complete: true });
});

test('a unified wallet that cannot be read is a gap, not an account without one', async () => {
  const down = ({ query }) => (query.walletType === 'UNIFIED' ? refuse(500, -11, 'System error')() : undefined);
  expect(await (await btse({ [HISTORY]: down })).call(TOOL, { ...RECENT, market: 'futures' })).toMatchObject({
    complete: false,
    warnings: [expect.stringContaining('unified wallet are missing')],
  });
});

test("does not vouch for a unified wallet's entries beyond the 120 days that BTSE keeps", async () => {
  const { call, sentTo } = await btse({ [HISTORY]: byWallet({ CROSS: [], UNIFIED: [] }), [FUTURES_LEGACY]: [] });
  const result = await call(TOOL, { start: new Date(Date.now() - 130 * DAY).toISOString(), market: 'futures' });
  expect(result).toMatchObject({ complete: false, warnings: [expect.stringContaining('120 days')] });
  const starts = sentTo(HISTORY).flatMap(({ query }) => (query.startTime ? [Number(query.startTime)] : []));
  expect(Math.min(...starts)).toBeGreaterThan(Date.now() - 120 * DAY - 60_000);
});

test('gives the same entries without the older routes, and names what only they can show', async () => {
  const range = { start: new Date(Date.now() - 12 * DAY).toISOString(), count: 100 };
  const whole = await (await btse()).call(TOOL, range);
  const result = await (await btse({ [SPOT_LEGACY]: gone, [FUTURES_LEGACY]: gone })).call(TOOL, range);
  expect(new Set(records(whole.totals).map(({ type }) => type))).toEqual(new Set(['deposit', 'funding']));
  expect([whole.complete, result.complete, result.entries]).toEqual([true, false, whole.entries]);
  expect(result.warnings).toEqual([expect.stringContaining('coins'), expect.stringContaining('isolated wallets')]);
});

test("takes the cross wallet's entries from futures v2.3 when wallet v1 does not give them", async () => {
  const { call } = await btse({ [HISTORY]: byWallet({}), [FUTURES_LEGACY]: [legacyEntry(1, 'CROSS@')] });
  const result = await call(TOOL, { ...RECENT, market: 'futures' });
  expect([idsOf(result), result.complete]).toEqual([[1], true]);
});

test("a market's totals are not called whole when funding names no market", async () => {
  const rows = [entry(1, { description: 'BTC-PERP' }), entry(2, { description: 'ETH-PERP' }), entry(3)];
  const { call } = await btse({ [HISTORY]: byWallet({ CROSS: rows }), [FUTURES_LEGACY]: [] });
  const result = await call(TOOL, { ...RECENT, symbol: 'BTC-PERP' });
  expect([idsOf(result), result.complete, result.warnings]).toEqual([
    [1],
    false,
    [expect.stringMatching(/^1 entries/)],
  ]);
});

import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { btse, F } from '../../test/support.ts';

const TOOL = 'btse_get_wallet_history';
const DAY_ONE = { start: '2026-01-01', end: '2026-01-02' };
const entry = (fields) => ({
  orderId: 1,
  timestamp: Date.UTC(2026, 0, 1),
  status: 10,
  currency: 'USDT',
  amount: 1,
  ...fields,
});

test("spells both wallets' codes as words and keeps entries that share an id", async () => {
  const { call } = await btse({
    '/spot/api/v3.2/user/wallet_history': [entry({ type: 'Transfer_Out', status: 'CANCELLED' })],
    [`${F}/user/wallet_history`]: [105, 110, 7].map((type) => entry({ type, wallet: 'CROSS@' })),
  });
  expect(
    records((await call(TOOL, DAY_ONE)).entries).map(({ wallet, type, status }) => `${wallet} ${type} ${status}`),
  ).toEqual([
    'CROSS@ funding completed',
    'CROSS@ transfer completed',
    'CROSS@ unknown_7 completed',
    'spot transfer_out canceled',
  ]);
});

test('filters by symbol here, since BTSE has no such parameter', async () => {
  const rows = [
    entry({ orderId: 1, type: 110, wallet: 'CROSS@', description: 'Funding BTCPFC' }),
    entry({ orderId: 2, type: 108, wallet: 'ISOLATED@BTC-PERP-USDT' }),
    entry({ orderId: 3, type: 110, wallet: 'CROSS@', description: 'Funding ETH-PERP, not WBTC-PERP' }),
  ];
  const { call, sentTo } = await btse({ [`${F}/user/wallet_history`]: rows });
  const result = await call(TOOL, { ...DAY_ONE, symbol: 'BTC-PERP' });
  expect(records(result.entries).map(({ id }) => id)).toEqual(['1', '2']);
  expect(result).toMatchObject({ complete: true, warnings: [] });
  expect(sentTo(`${F}/user/wallet_history`)[0].query).not.toHaveProperty('symbol');
});

test('totals sums the whole range by type, whatever the page', async () => {
  const rows = [110, 110, 110, 105].map((type, orderId) => entry({ orderId, type, amount: -0.1, fees: 0 }));
  const { call } = await btse({ [`${F}/user/wallet_history`]: rows });
  expect(records((await call(TOOL, { ...DAY_ONE, market: 'perpetual', count: 1 })).totals)).toEqual([
    { type: 'funding', status: 'completed', asset: 'USDT', entries: 3, amount: -0.3, fees: 0 },
    { type: 'transfer', status: 'completed', asset: 'USDT', entries: 1, amount: -0.1, fees: 0 },
  ]);
});

test('a status that is no word is labelled, and warned of since it splits the totals', async () => {
  const { call } = await btse({ [`${F}/user/wallet_history`]: [entry({ type: 110, status: 'n/a' })] });
  const { totals, warnings } = await call(TOOL, { ...DAY_ONE, market: 'futures' });
  expect([records(totals)[0].status, warnings]).toEqual([
    'unknown_n/a',
    [expect.stringContaining('stand apart in totals')],
  ]);
});

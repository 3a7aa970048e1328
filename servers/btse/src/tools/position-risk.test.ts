import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { btse, F, position } from '../../test/support.ts';

const riskOf = async (rows, args) =>
  records((await (await btse({ [`${F}/user/positions`]: rows })).call('btse_position_risk', args)).positions);

test.each([
  [{ liquidationPrice: 30_000 }, 50, 'ok'],
  [{ liquidationPrice: 54_000 }, 10, 'warning'],
  [{ liquidationPrice: 57_000 }, 5, 'danger'],
  [{ liquidationPrice: 75_000 }, -25, 'danger'],
  [{ liquidationPrice: 64_500, side: 'SELL' }, 7.5, 'warning'],
  [{ liquidationInProgress: true }, 50, 'danger'],
  [{ liquidationPrice: 0 }, undefined, 'unknown'],
])('%j is %s%% from liquidation: %s', async (fields, distance, flag) => {
  const [row] = await riskOf([position(fields)]);
  expect([row.distance_pct, row.risk_flag]).toEqual([distance, flag]);
});

test('covers every position, in coins, with the leverage that applies to it', async () => {
  const rows = [
    position({ positionDirection: 'LONG', positionId: 'BTC-PERP-USDT|LONG' }),
    position({ side: 'SELL', positionDirection: 'SHORT', positionId: 'BTC-PERP-USDT|SHORT', marginType: 92 }),
    position({ symbol: 'ETH-PERP', positionId: 'ETH-PERP-USDT', contractSize: undefined }),
    position({ symbol: 'SOL-PERP', size: 0 }),
  ];
  expect(await riskOf(rows)).toMatchObject([
    { symbol: 'BTC-PERP', side: 'short', quantity: 0.003, leverage: 25, margin_mode: 'isolated' },
    { symbol: 'BTC-PERP', side: 'long', quantity: 0.003, leverage: 1.5, margin_mode: 'cross', unrealized_pnl: 3 },
    { symbol: 'ETH-PERP', quantity: 0.03, contracts: 300, currency: 'USDT' },
  ]);
  expect(await riskOf(rows, { symbol: 'BTCPFC' })).toHaveLength(2);
});

import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { btse, F } from '../../test/support.ts';

const TOOL = 'btse_get_leverage';

test('keeps a fraction, and does not show "the maximum" as 0', async () => {
  const rows = [
    { symbol: 'BTC-PERP', leverage: 2.5, marginMode: 'ISOLATED', positionDirection: 'LONG' },
    { symbol: 'BTC-PERP', leverage: 0, marginMode: 'CROSS', positionDirection: 'SHORT' },
  ];
  expect(records((await (await btse({ [`${F}/leverage`]: rows })).call(TOOL, { symbol: 'BTC' })).leverage)).toEqual([
    { symbol: 'BTC-PERP', position_side: 'long', leverage: 2.5, at_maximum: null, margin_mode: 'isolated' },
    { symbol: 'BTC-PERP', position_side: 'short', leverage: null, at_maximum: true, margin_mode: 'cross' },
  ]);
});

test('a failure in the status of a 200 is an error', async () => {
  const { failure } = await btse({
    [`${F}/leverage`]: { symbol: 'BTC-PERP', leverage: 0, status: 135, message: 'Wrong mode' },
  });
  expect((await failure(TOOL, { symbol: 'BTC-PERP' })).message).toContain('Wrong mode');
});

import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { bitget, on, refuse, reply } from './support.ts';

test.each([
  ['accounts', 'AccountRatio'],
  ['positions', 'PositionRatio'],
  ['overall', 'Ratio'],
])('the ratio of %s is the long share over the short one', async (kind, suffix) => {
  const row = {
    ts: '1750000000000',
    [`long${suffix}`]: '0.8',
    [`short${suffix}`]: '0.2',
    [`longShort${suffix}`]: '0.04',
  };
  const { call } = await bitget(on('long-short', () => reply([row])));
  const { ratios } = await call('bitget_get_long_short_ratio', { symbol: 'ETHUSDT', kind });
  expect(records(ratios)).toMatchObject([{ long: 0.8, short: 0.2, ratio: 4 }]);
});

test('a listed symbol with no figures is not called unknown', async () => {
  const { call } = await bitget(on('long-short', () => refuse('40054')));
  expect(await call('bitget_get_long_short_ratio', { symbol: 'ETHUSDT' })).toMatchObject({
    total: 0,
    complete: false,
    warnings: [expect.stringMatching(/lists ETHUSDT but has no accounts figures/)],
  });
});

test('a coin-margined contract is refused, with the market to ask for instead', async () => {
  expect(await (await bitget()).failure('bitget_get_long_short_ratio', { symbol: 'BTCUSD_CM' })).toMatchObject({
    code: 'invalid_input',
    message: expect.stringContaining('BTC/USDT:USDT'),
  });
});

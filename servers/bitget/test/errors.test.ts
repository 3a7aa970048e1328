import { expect, test } from 'vitest';
import { as, bitget, on, refuse } from './support.ts';

test.each([
  ['25000', 'venue_unavailable', 3, /Try again/],
  ['25001', 'venue_unavailable', 3, /Try again/],
  ['25003', 'venue_unavailable', 3, /Try again/],
  ['25004', 'rate_limited', 2, /Wait/],
  ['25100', 'not_found', 1, /Check the symbol/],
  ['25620', 'permission', 1, /read permission/],
  ['40054', 'not_found', 1, /no figures/],
  ['40084', 'permission', 1, /is a classic one/],
  ['40085', 'permission', 1, /is a unified one/],
])('code %s is %s after %i tries', async (venueCode, code, tries, advice) => {
  const { failure, requests } = await bitget({ venue: () => refuse(venueCode) });
  expect(await failure('bitget_get_tickers', { market: 'spot' })).toMatchObject({
    code,
    message: expect.stringMatching(advice),
  });
  expect(requests).toHaveLength(tries);
});

test('a unified key that may not read its settings still lists its orders', async () => {
  const { call } = await as(
    'unified',
    on('settings', () => refuse('25620')),
  );
  expect(await call('bitget_get_open_orders', { symbol: 'ETH/USDT:USDT' })).toMatchObject({ total: 3, complete: true });
});

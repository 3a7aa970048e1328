import { Settings } from '@marketglass/core/settings';
import { expect, test } from 'vitest';
import { Gate } from '../src/gate.ts';

const endpoints = ['/candles/trade:{timeframe}:{symbol}/hist', '/depth@{symbol}'].map((path) => ({
  api: 'sample',
  method: 'GET',
  path,
}));
const baseUrl = { variable: 'SAMPLE_API_BASE_URL', default: 'https://sample.test' };
const gate = new Gate({ id: 'sample', name: 'Sample', baseUrl, endpoints }, { settings: new Settings({}) });
const admit = (path) => gate.admit({ method: 'GET', url: baseUrl.default + path });

test.each(['/candles/trade:1m:tBTCF0:USTF0/hist', '/depth@BTCUSD'])(
  'a parameter may be the rest of a segment: %s',
  (path) => {
    expect(endpoints).toContain(admit(path));
  },
);

test.each([
  '/candles/order:1m:tBTCUSD/hist',
  '/candles/trade:/hist',
  '/depth@BTC/order',
  '/depth@BTC%2Forder',
  '/depth@..',
])('the text before it must match, and it stays inside its segment: %s', (path) =>
  expect(() => admit(path)).toThrow('not on the read-only allow-list'),
);

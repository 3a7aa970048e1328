import { expect, test } from 'vitest';
import { blinkx, reply } from './support.ts';

const LIST = `instrument_token,exchange_token,tradingsymbol,name,exchange
1,11,ALPHA-BE,ALPHA,NSE
2,12,ALPHA-RE,ALPHA RIGHTS,NSE
3,13,BETA-N1,BETA BOND,NSE
4,-1,,NIFTY 50,NSE
5,-1,,NIFTY BANK,NSE
6,16,NIFTY50-EQ,A FUND,NSE`;

const RANGE = { timeframe: '1d', start: '2026-01-05', end: '2026-01-06' };

const listing = () =>
  blinkx({
    venue: ({ path }) =>
      path.includes('historical')
        ? reply({ candles: [['2026-01-05T00:00:00+0530', 1, 1, 1, 1, 1]] })
        : new Response(LIST),
  });

test.each([
  ['alpha', 1],
  ['BETA-N1', 3],
  ['NIFTY 50', 4],
  ['NIFTY50-EQ', 6],
  ['16_NSE', 6],
])('%s is instrument %i', async (symbol, token) => {
  const { call, requests } = await listing();
  await call('get_historical_candles', { ...RANGE, symbol });
  expect(requests.at(-1).path).toContain(`/historical/${token}/`);
});

test.each([
  ['BETA', 'not_found', 'lists no "BETA"'],
  ['-1_NSE', 'invalid_input', 'NIFTY 50 or NIFTY BANK'],
  ['NIFTY50', 'invalid_input', 'NIFTY 50 or NIFTY50-EQ'],
])('%s is refused rather than taken for another instrument', async (symbol, code, message) => {
  const { failure } = await listing();
  expect(await failure('get_historical_candles', { ...RANGE, symbol })).toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
});

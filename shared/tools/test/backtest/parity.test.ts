import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { test } from 'vitest';
// What VectorBT 0.28.2 and TA-Lib gave for these calls on these candles. Between them they use every indicator.
import cases from './parity-cases.json' with { type: 'json' };
import { backtester } from './server.ts';
import { expectAsVectorBt } from './vectorbt.ts';

const ohlcv_json = toCsv(randomWalk('parity', 3000));

test.each(cases)('$name agrees with VectorBT', async ({ args, expected }) => {
  const { call } = await backtester();
  expectAsVectorBt(await call('backtest', { ...args, ohlcv_json }), expected);
});

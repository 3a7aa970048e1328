// A built server loads its backtest tools without the rest of its code. They must still be the same tools.
import { connectByStdio } from '@marketglass/testing/clients';
import { connect } from '@marketglass/testing/connect';
import { callsOn } from '@marketglass/testing/results';
import { loadDefinition, programOf } from '@marketglass/testing/servers';
import { crossOf } from '@marketglass/testing/strategies';
import { expect, onTestFinished, test } from 'vitest';

const flags = ['--demo', '--prefix-tools'];
const span = { start: '2025-01-06', end: '2025-02-03' };

test.each([
  ['bitget', 'BTC/USDT', 'binance'],
  ['blinkx', 'RELIANCE', 'blinkx'],
  ['exchanges', 'BTC/USDT', 'okx'],
])('the built %s server fetches and backtests as its source does', async (server, symbol, exchange) => {
  const strategy_config = { ...crossOf('sma', 3, 8), symbols: [symbol], timeframe: '1h' };
  const request = [`${server}_backtest`, { strategy_config, exchange, ...span }];
  const built = await connectByStdio([programOf(server), ...flags]);
  onTestFinished(() => built.close());
  const source = await connect(await loadDefinition(server), { args: flags });
  const { as_of: _, ...expected } = await source.call(...request);
  expect(expected.total_trades).toBeGreaterThan(0);
  expect(await callsOn(built).call(...request)).toMatchObject(expected);
});

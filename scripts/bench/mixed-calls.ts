// The calls of the load benchmark. Each is made from its number, and no two numbers give the same arguments.
import { HOUR, isoTime } from '@marketglass/core/time';
import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { crossOf } from '@marketglass/testing/strategies';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { scratchFile, THOUSAND_PAIRS } from './workbench.ts';

export interface Call {
  kind: string;
  name: string;
  arguments: RawArguments;
  /** Text that the result must hold. */
  expected: string;
}

const SYMBOLS = ['BTC/USDT', 'ETH/USDT', 'SOL/USDT'];
const START = Date.UTC(2024, 0, 1);
const HOURS = 8760;
/** Three years of hourly bars. */
const FILE = scratchFile('load.csv', toCsv(randomWalk('load', 26_279)));

const PINE = `//@version=6
strategy("Cross")
fast = ta.ema(close, input.int(10, "fast"))
slow = ta.ema(close, input.int(50, "slow"))
if ta.crossover(fast, slow)
    strategy.entry("Long", strategy.long)
if ta.crossunder(fast, slow)
    strategy.close("Long")
`;

const symbolOf = (n: number) => SYMBOLS[n % SYMBOLS.length];
const hour = (count: number) => isoTime(START + count * HOUR);
const YEAR = { start: hour(0), end: hour(HOURS) };
const own = (n: number) => ({ starting_balance: 10_000 + n });

/** The window moves by an hour for each call, and grows by an hour once it has been through the year. */
function windowOf(n: number) {
  const first = n % 7999;
  return { symbol: symbolOf(n), timeframe: '1h', start: hour(first), end: hour(first + 100 + Math.floor(n / 7999)) };
}

function fetched(n: number) {
  const config = { ...crossOf('ema', 5 + (n % 37), 50 + (n % 101)), symbols: [symbolOf(n)], timeframe: '1h' };
  return { strategy_config: config, ...YEAR, ...own(n) };
}

const fromFile = (n: number) => ({
  strategy_config: crossOf('sma', 5 + (n % 37), 50 + (n % 101)),
  ohlcv_file: FILE,
  ...own(n),
});
const script = (n: number) => ({ pine: PINE, symbol: symbolOf(n), timeframe: '1h', ...YEAR, ...own(n) });

const backtest = (kind: string, args: RawArguments): Call => ({
  kind,
  name: 'backtest',
  arguments: args,
  expected: 'run_id',
});
const sweep = (args: RawArguments): Call => ({
  kind: 'sweep',
  name: 'run_parameter_sweep',
  arguments: args,
  expected: 'verdict',
});

export function readCandles(n: number): Call {
  const args = windowOf(n);
  return { kind: 'read', name: 'bitget_get_candles', arguments: args, expected: args.start };
}

function readIndicators(n: number): Call {
  const indicators = [{ name: 'rsi', params: { period: 5 + (n % 23) } }];
  const { start: _start, ...window } = windowOf(n);
  return { kind: 'read', name: 'bitget_get_indicators', arguments: { ...window, indicators }, expected: 'rsi' };
}

/** Of every 20 calls, 12 are reads, 4 backtests, 2 backtests with a chart and 2 sweeps. */
const ROUND: ((n: number) => Call)[] = [
  ...Array.from({ length: 8 }, () => readCandles),
  ...Array.from({ length: 4 }, () => readIndicators),
  (n) => backtest('backtest', fetched(n)),
  (n) => backtest('backtest', fetched(n)),
  (n) => backtest('backtest', fromFile(n)),
  (n) => backtest('backtest', { ...script(n), inputs: { fast: 5 + (n % 37) } }),
  (n) => ({ ...backtest('chart', { ...fetched(n), generate_chart: true }), expected: 'picture' }),
  (n) => ({ ...backtest('chart', { ...fromFile(n), generate_chart: true }), expected: 'picture' }),
  (n) => sweep({ ...fromFile(n), grid: THOUSAND_PAIRS }),
  (n) => sweep({ ...script(n), grid: { fast: [5, 10, 15 + (n % 7)], slow: [30, 60 + (n % 11)] } }),
];

/** A step of 7 spreads the heavy calls over the round. */
export const mixedCall = (n: number): Call => (ROUND[(7 * n) % ROUND.length] ?? readCandles)(n);

/** These fetch the year's candles and their warm-up, which the venue's rate limit makes slow. */
export const FIRST_CALLS = SYMBOLS.map((symbol, n) => backtest('backtest', { ...script(n), symbol }));

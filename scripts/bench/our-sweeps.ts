// Our side of vectorbt.ts. Every call reads the CSV again, and only compiled code outlasts a call. Needs Linux.
import { readdirSync, readFileSync } from 'node:fs';
import { records } from '@marketglass/testing/results';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { median, peakMegabytes, timed } from '../support/measure.ts';
import { SMA_CROSS, startServer, THOUSAND_PAIRS } from './workbench.ts';

export const FIGURES = ['total_return_pct', 'sharpe_ratio', 'max_drawdown_pct'] as const;
export type Row = Record<'fast' | 'slow' | (typeof FIGURES)[number], number>;

export interface Measured {
  ms: number;
  /** The server's processor time, over all its threads. A busy machine sways it less than the clock. */
  cpuMs: number;
  megabytes: number;
  rows: Row[];
}

interface MeasuredSweep extends Measured {
  /** The server's first call, which also loads and compiles the code. */
  firstMs: number;
}

const SMA_CROSS_IN_PINE = `//@version=6
strategy("SMA cross", initial_capital = 100000, process_orders_on_close = true,
     default_qty_type = strategy.percent_of_equity, default_qty_value = 100,
     commission_type = strategy.commission.percent, commission_value = 0.06)
fast = input.int(20)
slow = input.int(50)
fastAverage = ta.sma(close, fast)
slowAverage = ta.sma(close, slow)
if ta.crossover(fastAverage, slowAverage)
    strategy.entry("Long", strategy.long)
if ta.crossunder(fastAverage, slowAverage)
    strategy.close("Long")
plot(fastAverage)
plot(slowAverage)
`;

export const SWEEPS = {
  standard: { ...SMA_CROSS, grid: THOUSAND_PAIRS },
  withStops: {
    fill: 'next_open',
    strategy_config: { ...SMA_CROSS.strategy_config, stop_loss_pct: 5, take_profit_pct: 10 },
    grid: THOUSAND_PAIRS,
  },
  pine: { pine: SMA_CROSS_IN_PINE, grid: { fast: THOUSAND_PAIRS['fast.period'], slow: THOUSAND_PAIRS['slow.period'] } },
};

function cpuMsOf(pid: number | null): number {
  const nanoseconds = readdirSync(`/proc/${pid}/task`).map((thread) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10),
  );
  return nanoseconds.reduce((sum, each) => sum + each) / 1e6;
}

/** The median of `rounds` calls on one server, after as many that warm it up. */
export async function warmSweep(args: RawArguments, ohlcv_file: string, rounds: number): Promise<MeasuredSweep> {
  const server = await startServer('bitget');
  const calls = [];
  for (let round = 0; round < 2 * rounds; round++) {
    const cpuBefore = cpuMsOf(server.pid);
    const { ms, value } = await timed(() => server.call('run_parameter_sweep', { ...args, ohlcv_file }));
    calls.push({ ms, cpuMs: cpuMsOf(server.pid) - cpuBefore, best: value.best });
  }
  const megabytes = peakMegabytes(server.pid);
  await server.close();
  const warm = calls.slice(rounds);
  const rows = records(warm[0]?.best).map((row) => ({ fast: row['fast.period'], slow: row['slow.period'], ...row }));
  const medianOf = (key: 'ms' | 'cpuMs') => median(warm.map((call) => call[key]));
  return { ms: medianOf('ms'), cpuMs: medianOf('cpuMs'), megabytes, rows: rows as Row[], firstMs: calls[0]?.ms ?? 0 };
}

/** The median time from starting a server, through one backtest, to its exit. */
export async function freshRun(ohlcv_file: string, rounds: number): Promise<Measured> {
  const runs = [];
  for (let round = 0; round < rounds; round++) {
    const { ms, value } = await timed(async () => {
      const server = await startServer('bitget');
      const result = await server.call('backtest', { ...SMA_CROSS, ohlcv_file });
      const usage = { cpuMs: cpuMsOf(server.pid), megabytes: peakMegabytes(server.pid) };
      await server.close();
      return { ...usage, rows: [{ fast: 20, slow: 50, ...result }] };
    });
    runs.push({ ms, ...value });
  }
  return runs.sort((a, b) => a.ms - b.ms)[rounds >> 1] as Measured;
}

// How a backtest's and a sweep's time and memory grow with ten times the work. Needs Linux.
import { MINUTE } from '@marketglass/core/time';
import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { formatTable } from '@marketglass/toolkit/cli/print';
import { toTable } from '@marketglass/toolkit/table';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { medianMs, peakMegabytes, requireTarget } from '../support/measure.ts';
import { SMA_CROSS, scratchFile, startServer, THOUSAND_PAIRS } from './workbench.ts';

const MAX_GROWTH = 12;

const fileOf = (bars: number) =>
  scratchFile(`${bars}.csv`, toCsv(randomWalk('scaling', bars, { barMs: MINUTE, volatility: 0.001 })));

async function measure(tool: string, args: RawArguments) {
  const server = await startServer('bitget');
  const ms = await medianMs(3, () => server.call(tool, { ...SMA_CROSS, ...args }));
  const megabytes = peakMegabytes(server.pid);
  await server.close();
  return { ms: Math.round(ms), megabytes: Math.round(megabytes) };
}

const short = fileOf(26_279);
const medium = fileOf(100_000);
const long = fileOf(1_000_000);
const withFees = (count: number) => ({
  ohlcv_file: short,
  grid: { ...THOUSAND_PAIRS, fees: { from: 1e-5, to: count * 1e-5, step: 1e-5 } },
});
const PAIRS: [string, string, RawArguments, RawArguments][] = [
  ['backtest, 100,000 to 1,000,000 bars', 'backtest', { ohlcv_file: medium }, { ohlcv_file: long }],
  [
    '1,000 pairs, 100,000 to 1,000,000 bars',
    'run_parameter_sweep',
    { ohlcv_file: medium, grid: THOUSAND_PAIRS },
    { ohlcv_file: long, grid: THOUSAND_PAIRS },
  ],
  ['26,279 bars, 10,000 to 100,000 combinations', 'run_parameter_sweep', withFees(10), withFees(100)],
];

const rows = [];
for (const [work, tool, less, more] of PAIRS) {
  const small = await measure(tool, less);
  const large = await measure(tool, more);
  const growth = Number((large.ms / small.ms).toFixed(1));
  rows.push({ work, ms: `${small.ms} to ${large.ms}`, growth, peak_mb: `${small.megabytes} to ${large.megabytes}` });
  requireTarget(growth <= MAX_GROWTH, `${work} in at most ${MAX_GROWTH} times the time`);
}
console.log(formatTable(toTable(rows)).join('\n'));

// A sweep and a single run beside VectorBT's, on the same hourly candles. Needs Linux.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { median, medianMs, peakMegabytes, requireTarget, timed } from '../support/measure.ts';
import { SMA_CROSS, scratchFile, startServer, THOUSAND_PAIRS } from './workbench.ts';

const { values } = parseArgs({
  options: { python: { type: 'string', default: 'python3' }, candles: { type: 'string' } },
});
const csv = values.candles ? readFileSync(values.candles) : toCsv(randomWalk('benchmark', 26_279));
const ohlcv_file = scratchFile('candles.csv', csv);
const script = fileURLToPath(new URL('sma_cross.py', import.meta.url));
const vectorBt = (mode: string) =>
  JSON.parse(execFileSync(values.python, [script, mode, ohlcv_file], { encoding: 'utf8' }));

async function singleFromFreshProcess() {
  const server = await startServer('bitget');
  const result = await server.call('backtest', { ...SMA_CROSS, ohlcv_file });
  await server.close();
  return result.sharpe_ratio;
}

function compare(name: string, oursMs: number, theirsMs: number, target: number): void {
  const ratio = theirsMs / oursMs;
  console.log(`${name}: ${oursMs.toFixed(0)} ms against ${theirsMs.toFixed(0)} ms, ${ratio.toFixed(1)} times faster.`);
  requireTarget(ratio >= target, `${name} at least ${target} times faster`);
}

// The first run also fills numba's cache of compiled code, which the timed ones then use.
const singleGap = Math.abs(vectorBt('single').sharpe - (await singleFromFreshProcess()));
// The two take turns, so that a change in the machine's speed affects both.
const ourTimes: number[] = [];
const theirTimes: number[] = [];
for (let round = 0; round < 5; round++) {
  ourTimes.push(await medianMs(3, singleFromFreshProcess));
  theirTimes.push(await medianMs(1, () => vectorBt('single')));
}
compare('One run from a fresh process', median(ourTimes), median(theirTimes), 15);

async function sweepsOnFreshServer() {
  const server = await startServer('bitget');
  const sweep = () => server.call('run_parameter_sweep', { ...SMA_CROSS, ohlcv_file, grid: THOUSAND_PAIRS });
  const first = await timed(sweep);
  const laterMs = await medianMs(5, sweep);
  const megabytes = peakMegabytes(server.pid);
  await server.close();
  return { first, laterMs, megabytes };
}

const before = [await sweepsOnFreshServer(), await sweepsOnFreshServer()] as const;
const theirs = vectorBt('sweep');
const servers = [...before, await sweepsOnFreshServer(), await sweepsOnFreshServer(), await sweepsOnFreshServer()];
compare("1,000 pairs, a server's first call", median(servers.map(({ first }) => first.ms)), theirs.ms, 20);
compare('1,000 pairs, later calls', median(servers.map(({ laterMs }) => laterMs)), theirs.ms, 20);
const megabytes = Math.max(...servers.map((server) => server.megabytes));
console.log(`Peak memory: ${megabytes.toFixed(0)} MB against ${theirs.megabytes.toFixed(0)} MB.`);
requireTarget(megabytes < 300, 'under 300 MB');

const { columns, rows } = before[0].first.value.best;
const sweepGap = Math.abs(rows[0][columns.indexOf('sharpe_ratio')] - theirs.sharpe);
requireTarget(singleGap < 1e-6 && sweepGap < 1e-6, 'the same Sharpe ratios as VectorBT');

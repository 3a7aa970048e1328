// Sweeps and a single run beside VectorBT's, on the same hourly candles. Needs Linux.
// Usage: vectorbt.ts [--python PYTHON | --alone] [--candles FILE]...
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { requireTarget, timed } from '../support/measure.ts';
import { FIGURES, freshRun, type Measured, type Row, SWEEPS, warmSweep } from './our-sweeps.ts';
import { scratchFile } from './workbench.ts';

const TARGETS = { standard: 100, pine: 10, fresh: 25 };
const MAX_STOPS_RATIO = 3;
const MAX_MEGABYTES = 300;

interface TheirSweeps {
  files: { ms: number; best: Row[]; withStops: Row[] }[];
  megabytes: number;
}

const { values } = parseArgs({
  options: {
    python: { type: 'string', default: 'python3' },
    alone: { type: 'boolean' },
    candles: { type: 'string', multiple: true },
  },
});
const paths = values.candles?.map((path, at) =>
  scratchFile(`${at + 1}-${basename(path)}`, readFileSync(resolve(process.env.INIT_CWD ?? '.', path))),
) ?? [scratchFile('made-up.csv', toCsv(randomWalk('benchmark', 26_279)))];

function vectorBt<Answer>(...words: string[]): Answer {
  const script = fileURLToPath(new URL('vectorbt_side.py', import.meta.url));
  return JSON.parse(execFileSync(values.python, [script, ...words], { encoding: 'utf8' }));
}

function print(work: string, { ms, cpuMs, megabytes }: Measured, comparison = ''): void {
  const usage = `${cpuMs.toFixed(0)} ms of processor time, ${megabytes.toFixed(0)} MB`;
  console.log(`  ${work.padEnd(30)}${ms.toFixed(0).padStart(5)} ms (${usage})${comparison}`);
}

function printBeside(work: string, ours: Measured, theirMs: number | undefined, target: number): void {
  if (theirMs === undefined) {
    print(work, ours);
    return;
  }
  const ratio = theirMs / ours.ms;
  print(work, ours, `; VectorBT ${theirMs.toFixed(0)} ms, ${ratio.toFixed(1)} times as long`);
  requireTarget(ratio >= target, `${work}: at least ${target} times as fast as VectorBT`);
}

function requireSameRows(work: string, ours: Row[], theirs: Row[]): void {
  const agrees = (row: Row, other: Row | undefined) =>
    other?.fast === row.fast &&
    other.slow === row.slow &&
    FIGURES.every((key) => Math.abs(row[key] - other[key]) <= 1e-6 * Math.max(1, Math.abs(other[key])));
  const differing = theirs.findIndex((row, at) => !agrees(row, ours[at]));
  const rows = `${JSON.stringify(ours[differing])} and ${JSON.stringify(theirs[differing])}`;
  requireTarget(theirs.length > 0 && differing < 0, `${work} finds the same figures, but they are ${rows}`);
}

const measured = [];
for (const path of paths) {
  measured.push({
    path,
    standard: await warmSweep(SWEEPS.standard, path, 9),
    withStops: await warmSweep(SWEEPS.withStops, path, 9),
    pine: await warmSweep(SWEEPS.pine, path, 3),
    fresh: await freshRun(path, 7),
  });
}

const pairsOf = ({ rows }: Measured) => JSON.stringify(rows.map(({ fast, slow }) => [fast, slow]));
const sweepWords = measured.flatMap(({ path, withStops }) => [path, pairsOf(withStops)]);
// This also fills numba's cache of compiled code, which the fresh runs then use.
const theirSweeps = values.alone ? undefined : vectorBt<TheirSweeps>('sweep', ...sweepWords);

for (const [at, { path, standard, withStops, pine, fresh }] of measured.entries()) {
  const theirs = theirSweeps?.files[at];
  const single = () => timed(() => vectorBt<Row[]>('single', path));
  const [theirFresh] = theirs ? [await single(), await single()].sort((a, b) => a.ms - b.ms) : [];
  const stopsRatio = withStops.ms / standard.ms;
  console.log(basename(path));
  printBeside('1,000 pairs', standard, theirs?.ms, TARGETS.standard);
  print('With a stop and a target', withStops, `; ${stopsRatio.toFixed(2)} times the plain sweep`);
  printBeside('As a Pine script', pine, theirs?.ms, TARGETS.pine);
  printBeside('One run from a fresh process', fresh, theirFresh?.ms, TARGETS.fresh);
  console.log(`  1,000 pairs as a server's first call: ${standard.firstMs.toFixed(0)} ms`);
  requireTarget(standard.megabytes <= MAX_MEGABYTES, `1,000 pairs in ${MAX_MEGABYTES} MB`);
  requireTarget(stopsRatio <= MAX_STOPS_RATIO, `stops and targets within ${MAX_STOPS_RATIO} times the plain sweep`);
  requireSameRows('The Pine script', pine.rows, theirs?.best ?? standard.rows);
  if (!theirs || !theirFresh) continue;
  requireSameRows('The sweep', standard.rows, theirs.best);
  requireSameRows('The sweep with stops', withStops.rows, theirs.withStops);
  requireSameRows('The single run', fresh.rows, theirFresh.value);
}
if (theirSweeps) console.log(`VectorBT's peak memory: ${theirSweeps.megabytes.toFixed(0)} MB`);

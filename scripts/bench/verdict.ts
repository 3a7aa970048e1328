// How often a sweep's verdict is fooled by a market with a drift and no timing, and how often it finds a planted trend.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import type { Candle } from '@marketglass/core/bars';
import {
  DIRECTIONS,
  drifting,
  type MarketMaker,
  OTHER_SWEEPS,
  runTrials,
  shuffled,
  TREND_SWEEPS,
  trending,
} from '@marketglass/testing/verdict-trials';
import { formatTable } from '@marketglass/toolkit/cli/print';
import { type Row, toTable } from '@marketglass/toolkit/table';
import { requireTarget } from '../support/measure.ts';
import { startServer } from './workbench.ts';

const BARS = 3000;
const MAX_SIGNIFICANT_PCT = 10;
const MAX_HOLDS_UP_PCT = 20;
const MIN_FOUND_PCT = 80;

const { values } = parseArgs({
  options: {
    trials: { type: 'string', default: '60' },
    seed: { type: 'string', default: '1' },
    candles: { type: 'string', multiple: true, default: [] },
  },
});
const count = Number(values.trials);

/** A CSV with a heading and the columns time, open, high, low, close and volume. */
function readCandles(path: string): Candle[] {
  const lines = readFileSync(path, 'utf8').trim().split('\n').slice(1);
  return lines.map((line) => line.split(',').map(Number) as Candle);
}

const server = await startServer('bitget');
const rows: Row[] = [];

/** `isPlanted` is null for a market that is measured with no target. */
async function measure(name: string, market: MarketMaker, isPlanted: boolean | null) {
  const sweeps = isPlanted === false ? [...TREND_SWEEPS, ...OTHER_SWEEPS] : TREND_SWEEPS;
  const row: Row = { market: name };
  for (const direction of DIRECTIONS) {
    const trials = { name: `${values.seed} ${name}`, market, sweeps, direction, count, bars: BARS };
    const totals = await runTrials(server.call, trials);
    const significant = (100 * totals.significant) / count;
    const holdsUp = (100 * totals.holdsUp) / count;
    row[direction] = `${significant.toFixed(1)} / ${holdsUp.toFixed(1)}`;
    const subject = `${name}, ${direction}`;
    if (isPlanted) {
      requireTarget(Math.min(significant, holdsUp) >= MIN_FOUND_PCT, `${subject}: found in ${MIN_FOUND_PCT}%`);
    } else if (isPlanted === false) {
      requireTarget(significant <= MAX_SIGNIFICANT_PCT, `${subject}: significant in at most ${MAX_SIGNIFICANT_PCT}%`);
      requireTarget(holdsUp <= MAX_HOLDS_UP_PCT, `${subject}: holds up in at most ${MAX_HOLDS_UP_PCT}%`);
    }
  }
  rows.push(row);
}

for (const tails of ['normal', 'fat'] as const) {
  for (const drift of [0.002, 0.0003, -0.0003, -0.002]) {
    await measure(`${tails} tails, drift ${drift}`, drifting(drift, tails), false);
  }
}
for (const path of values.candles) await measure(`${basename(path)}, shuffled`, shuffled(readCandles(path)), false);
await measure('planted trend of 0.002', trending(0.002), true);
await measure('planted trend of 0.0015', trending(0.0015), null);
await measure('planted trend of 0.001', trending(0.001), null);
await server.close();
console.log(`Percent significant / percent holding up, of ${count} sweeps each`);
console.log(formatTable(toTable(rows)).join('\n'));

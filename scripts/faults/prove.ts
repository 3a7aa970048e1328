import { formatTable } from '@marketglass/toolkit/cli/print';
import { toTable } from '@marketglass/toolkit/table';
import { PLANTINGS, type Planting } from './plantings.ts';
import { FaultRun, type Loaders } from './run.ts';

const MAX_TRIALS = 400;

/** Runs until the first wrong answer, with the bug that is named or with none. */
async function firstFinding(loaders: Loaders, planting: Planting, draws: number, plantedBug?: string) {
  Object.assign(globalThis, { plantedBug });
  const findings: string[] = [];
  const run = new FaultRun({ ...planting, seed: '1' }, (finding) => findings.push(finding));
  await run.findTruth(loaders);
  await run.strike(Infinity, () => findings.length > 0 || run.draws >= draws);
  return { finding: findings[0], draws: run.draws };
}

/** The control makes the same calls without the bug. */
async function tryOut(loaders: Loaders, planting: Planting) {
  const { bug, server } = planting;
  const { finding, draws } = await firstFinding(loaders, planting, MAX_TRIALS, bug);
  const control = await firstFinding(loaders, planting, draws);
  console.error(`${bug}\n  ${finding?.slice(0, 400) ?? 'NOT CAUGHT'}`);
  if (control.finding) console.error(`  THE CONTROL FAILED: ${control.finding}`);
  const caughtBy = draws === 0 ? 'the books' : `trial ${draws}`;
  return { bug, server, caught_by: finding ? caughtBy : null, control: control.finding ? 'failed' : 'clean' };
}

export async function main(loaders: Loaders): Promise<boolean> {
  const rows = [];
  for (const planting of PLANTINGS) {
    if (new RegExp(process.argv[2] ?? '').test(planting.bug)) rows.push(await tryOut(loaders, planting));
  }
  const proven = rows.filter((row) => row.caught_by && row.control === 'clean');
  console.log(formatTable(toTable(rows)).join('\n'));
  console.log(`${proven.length} of ${rows.length} planted bugs were caught, with a clean control.`);
  return rows.length > 0 && proven.length === rows.length;
}

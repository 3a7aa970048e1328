// Proves the fault run's judge: plants bugs in the product one at a time, and fails unless the run catches each.
// The bugs go into a temporary bundle, never into the checkout. Usage: faults-planted.ts [PATTERN]
import { formatTable } from '@marketglass/toolkit/cli/print';
import { toTable } from '@marketglass/toolkit/table';
import { type Runner, withBundle } from './faults/bundle.ts';
import { PLANTINGS, type Planting } from './faults/plantings.ts';

const MAX_CALLS = 400;
const CAUGHT = /^WRONG (?<finding>.*)\nStopped after (?<calls>\d+) calls/m;

/** Runs with the bug until the first wrong answer, and then makes the same calls without it. */
function tryOut(planting: Planting, run: Runner) {
  const { bug, server, tool, kind = '^(new|long)' } = planting;
  const args = ['--server', server, '--tool', tool, '--kind', kind, '--stop-at-first'];
  const { stderr } = run([...args, '--calls', `${MAX_CALLS}`], { planted: planting });
  const { finding, calls } = CAUGHT.exec(stderr)?.groups ?? {};
  const control = calls === undefined ? undefined : run([...args, '--calls', calls], {});
  console.error(`${bug}: ${(finding ?? `NOT CAUGHT ${stderr}`).slice(0, 400)}\n${control?.stderr ?? ''}`);
  const caughtBy = finding?.includes('| the books |') ? 'the books' : `call ${calls}`;
  return {
    bug,
    server,
    caught_by: finding ? caughtBy : 'NOTHING',
    control: control?.status === 0 ? 'clean' : 'FAILED',
  };
}

const wanted = PLANTINGS.filter(({ bug }) => new RegExp(process.argv[2] ?? '').test(bug));
const rows = await withBundle(PLANTINGS, (run) => wanted.map((planting) => tryOut(planting, run)));
const proven = rows.filter(({ control }) => control === 'clean');
console.log(formatTable(toTable(rows)).join('\n'));
console.log(`${proven.length} of ${rows.length} planted bugs were caught, with a clean control.`);
if (proven.length < rows.length) process.exitCode = 1;

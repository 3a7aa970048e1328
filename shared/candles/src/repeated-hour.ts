import { invalidInput } from '@marketglass/core/errors';
import type { Draft, RepeatedTime } from './draft.ts';

/** Groups the bars that follow each other in the file. */
function runsOf(repeated: RepeatedTime[]): RepeatedTime[][] {
  const runs: RepeatedTime[][] = [];
  for (const bar of repeated) {
    const run = runs.at(-1);
    if (run?.at(-1)?.at === bar.at - 1) run.push(bar);
    else runs.push([bar]);
  }
  return runs;
}

/** The bars of a run that belong to the second pass through the hour, if the order of the rows shows it. */
function secondPass(run: RepeatedTime[], time: Float64Array): RepeatedTime[] | undefined {
  const stepTo = (at: number) => (time[at] ?? Number.NaN) - (time[at - 1] ?? Number.NaN);
  const direction = Math.sign(stepTo(run[0]?.at ?? 0) || stepTo((run.at(-1)?.at ?? 0) + 1));
  const turnsWhere = (isTurn: (step: number) => boolean) =>
    run.flatMap(({ at }, index) => (index > 0 && isTurn(direction * stepTo(at)) ? index : []));
  const backward = turnsWhere((step) => step < 0);
  // Hourly bars do not step back. They show the same time twice.
  const [turn, ...others] = backward.length > 0 || run.length > 2 ? backward : turnsWhere((step) => step === 0);
  if (turn === undefined || others.length > 0) return undefined;
  return direction > 0 ? run.slice(turn) : run.slice(0, turn);
}

/** When the clocks go back, an hour's times come twice. Each was read as the first, and this moves the second ones. */
export function settleRepeatedHours({ repeatedTimes, bars, rows, length }: Draft): void {
  for (const run of runsOf(repeatedTimes)) {
    const moved = secondPass(run, bars.time.subarray(0, length));
    if (!moved) {
      const doubt = 'Its time came twice, as the clocks went back, and the rows around it do not show which is meant';
      throw invalidInput(`Row ${rows[run[0]?.at ?? 0]}: ${doubt}. Add its offset, like 01:30-05:00.`);
    }
    for (const { at, later } of moved) bars.time[at] = later;
  }
}

import { groupBy } from '@marketglass/core/collections';
import { formatTable } from '@marketglass/toolkit/cli/print';
import { toTable } from '@marketglass/toolkit/table';
import { OUTCOMES } from './judge/judge.ts';
import type { Subject } from './subjects.ts';
import type { Trial } from './trials/trial.ts';

export interface Tried extends Pick<Trial, 'fault' | 'outcome' | 'isOverSocket'> {
  server: string;
  tool: string;
  kind: string;
}

function tally(trials: Tried[]) {
  const counts = OUTCOMES.map((outcome) => [outcome, trials.filter((trial) => trial.outcome === outcome).length]);
  return { calls: trials.length, ...Object.fromEntries(counts) };
}

export function printCounts(trials: Tried[], subjects: Subject[]): void {
  for (const key of ['fault', 'kind', 'server'] as const) {
    const groups = [...groupBy(trials, (trial) => trial[key])].sort(([a], [b]) => a.localeCompare(b));
    const rows = [...groups, ['all', trials] as const].map(([name, among]) => ({ [key]: name, ...tally(among) }));
    console.log(`${formatTable(toTable(rows)).join('\n')}\n`);
  }
  const tools = new Set(subjects.map(({ stage, name }) => `${stage.server.name} ${name}`));
  const struck = new Set(trials.map(({ server, tool }) => `${server} ${tool}`));
  const overSockets = trials.filter(({ isOverSocket }) => isOverSocket).length;
  console.log(`Faults struck ${struck.size} of ${tools.size} tools, and ${overSockets} went over a real socket.`);
}

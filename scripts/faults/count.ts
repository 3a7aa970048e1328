import { parseArgs } from 'node:util';
import { groupBy } from '@marketglass/core/collections';
import { formatTable } from '@marketglass/toolkit/cli/print';
import { toTable } from '@marketglass/toolkit/table';
import { OUTCOMES } from './judge/judge.ts';
import { FaultRun, type Loaders, type Tried } from './run.ts';

const OPTIONS = {
  calls: { type: 'string', default: '20000' },
  seed: { type: 'string', default: '1' },
  server: { type: 'string' },
  tool: { type: 'string', default: '' },
  kind: { type: 'string', default: '' },
  trial: { type: 'string' },
} as const;

function tally(trials: Tried[]) {
  const counts = OUTCOMES.map((outcome) => [outcome, trials.filter((trial) => trial.outcome === outcome).length]);
  return { calls: trials.length, ...Object.fromEntries(counts) };
}

function printCounts({ trials, subjects, confirmed, unconfirmed }: FaultRun): void {
  for (const key of ['fault', 'kind', 'server'] as const) {
    const groups = [...groupBy(trials, (trial) => trial[key])].sort(([a], [b]) => a.localeCompare(b));
    const rows = [...groups, ['all', trials] as const].map(([name, among]) => ({ [key]: name, ...tally(among) }));
    console.log(`${formatTable(toTable(rows)).join('\n')}\n`);
  }
  const tools = new Set(
    subjects.flatMap(({ stage: { server } }) => server.tools.map(({ name }) => `${server.name} ${name}`)),
  );
  const struck = new Set(trials.map(({ server, tool }) => `${server} ${tool}`));
  const overSockets = trials.filter(({ isOverSocket }) => isOverSocket).length;
  const { user, system } = process.cpuUsage();
  console.log(`Faults struck ${struck.size} of ${tools.size} tools, and ${overSockets} went over a real socket.`);
  console.log(`The books confirmed ${confirmed} values.`);
  if (unconfirmed.length > 0) console.log(`They have nothing on ${unconfirmed.join(', ')}.`);
  console.log(`The run took ${Math.round((user + system) / 1e6)} s of CPU, apart from its sandboxes.`);
}

/** Says whether the run was finished with no wrong answer. One that is interrupted still prints its counts so far. */
export async function main(loaders: Loaders): Promise<boolean> {
  const { values: options } = parseArgs({ options: OPTIONS });
  let isClean = true;
  let isInterrupted = false;
  const run = new FaultRun(options, (finding) => {
    isClean = false;
    console.error(`WRONG ${finding}`);
  });
  await run.findTruth(loaders);
  process.once('SIGINT', () => {
    isInterrupted = true;
  });
  await (options.trial ? run.repeat(Number(options.trial)) : run.strike(Number(options.calls), () => isInterrupted));
  printCounts(run);
  return isClean && !isInterrupted;
}

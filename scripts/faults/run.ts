import { parseArgs } from 'node:util';
import type { ServerDefinition } from '@marketglass/toolkit/server';
import { audit } from './books/audit.ts';
import { printCounts, type Tried } from './report.ts';
import { type Series, schedule, seriesOf } from './schedule.ts';
import { usePlainRequests } from './stage.ts';
import { type Subject, subjectsOf } from './subjects.ts';
import { shareThreads } from './threads.ts';

const OPTIONS = {
  calls: { type: 'string', default: '20000' },
  seed: { type: 'string', default: '1' },
  server: { type: 'string' },
  tool: { type: 'string', default: '' },
  kind: { type: 'string', default: '' },
  trial: { type: 'string' },
  'stop-at-first': { type: 'boolean', default: false },
} as const;

/** A draw whose fault did not strike is not counted. This many draws for each call end a run in which none does. */
const MAX_DRAWS_A_CALL = 20;

const { values: options } = parseArgs({ options: OPTIONS });
const trials: Tried[] = [];

function reportWrong(text: string): void {
  console.error(`WRONG ${text.replaceAll('\n', ' ')}`);
  process.exitCode = 1;
  if (!options['stop-at-first']) return;
  console.error(`Stopped after ${trials.length} calls.`);
  process.exit();
}

async function attempt({ subject, kind }: Series, number: number): Promise<void> {
  const label = `${subject.label} ${kind.name}`;
  const trial = await kind.run(subject, `${number} ${options.seed} ${label}`);
  if (!trial) return;
  const { fault, detail, outcome, problem, isOverSocket = false } = trial;
  trials.push({ server: subject.stage.server.name, tool: subject.name, kind: kind.name, fault, outcome, isOverSocket });
  if (outcome === 'wrong') reportWrong(`${label}, trial ${number} | ${fault} ${detail} | ${problem}`);
}

async function runTrials(all: Series[], calls: number): Promise<void> {
  const numbers = new Map<Series, number>();
  let draws = 0;
  for (const series of schedule(all, options.seed)) {
    if (trials.length >= calls || ++draws > MAX_DRAWS_A_CALL * calls) break;
    const number = (numbers.get(series) ?? 0) + 1;
    numbers.set(series, number);
    await attempt(series, number);
  }
  if (trials.length < calls) throw new Error(`Only ${trials.length} of ${calls} faults struck.`);
}

/** Checks each healthy answer against the books, and says how much of them that covers. */
async function auditAll(subjects: Subject[]): Promise<string> {
  let confirmed = 0;
  const unchecked: string[] = [];
  for (const subject of subjects) {
    const { problems, figures } = await audit(subject);
    for (const problem of problems) reportWrong(`${subject.label} | the books | ${problem}`);
    confirmed += figures;
    if (figures === 0 && subject.exchanges.length > 0) unchecked.push(subject.label);
  }
  const rest = unchecked.length > 0 ? ` They have nothing on: ${unchecked.join(', ')}.` : '';
  return `The books confirmed ${confirmed} values.${rest}`;
}

export async function run(loaders: Record<string, () => Promise<{ default: ServerDefinition }>>): Promise<never> {
  shareThreads();
  usePlainRequests();
  const subjects: Subject[] = [];
  for (const [name, load] of Object.entries(loaders)) {
    const isWanted = name === (options.server ?? name);
    if (isWanted) subjects.push(...(await subjectsOf((await load()).default, new RegExp(options.tool))));
  }
  const audited = await auditAll(subjects);
  const all = seriesOf(subjects).filter(({ kind }) => new RegExp(options.kind).test(kind.name));
  function finish(): never {
    printCounts(trials, subjects);
    const { user, system } = process.cpuUsage();
    console.log(`${audited}\nSeed ${options.seed} took ${Math.round((user + system) / 1e6)} s of CPU, sandboxes apart.`);
    process.exit();
  }
  // A run that is interrupted still gives its counts so far.
  process.once('SIGINT', () => {
    process.exitCode = 1;
    finish();
  });
  if (options.trial) for (const series of all) await attempt(series, Number(options.trial));
  else await runTrials(all, Number(options.calls));
  return finish();
}

// Finds the one run that a path names.
import { basename } from 'node:path';
import { expectedFailure } from '@marketglass/core/call-scope';
import { uniqueBy } from '@marketglass/core/collections';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { COMPLETE, type Completeness, notice } from '../completeness.ts';
import { runWarnings, type SourceKind } from '../lean/backtest.ts';
import type { RunContents } from './contents.ts';
import { findRuns } from './find-runs.ts';
import { DATED_NAME, EVENTS_NAME, listFolder, mainFileOf, resultsAmong, stemOf } from './folder.ts';
import { nameOf, readLeanFile } from './read-file.ts';
import { type LeanFile, locateLeanFile } from './zipped.ts';

const MAX_FILES_TRIED = 50;
const DEPLOYMENT_FOLDER = /\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d$/;
const WANTED = 'Give a LEAN result file or its folder, a saved API reply, or the orders or trades CSV.';

/** A folder stands for its file of the lowest rank. The others hold parts of the same run. */
const RANKS: Record<SourceKind, number> = { result: 0, live: 0, orders: 0, summary: 1, events: 2, trades: 3 };

export interface LocalRun {
  file: LeanFile;
  contents: RunContents;
}

/** A live run's file of one day or hour stands for its whole deployment. */
async function runInFile(given: LeanFile, runtime: Runtime): Promise<LocalRun> {
  const file = DATED_NAME.test(given.path)
    ? await locateLeanFile(await mainFileOf(given.path, runtime), runtime)
    : given;
  const contents = await readLeanFile(file, runtime);
  if (contents.kind !== 'other') return { file, contents };
  throw invalidInput(`${nameOf(file)} is ${contents.what}. ${WANTED}`);
}

function severalRunsError(folder: LeanFile, names: string[]): CodedError {
  const some = names.slice(0, 3).map((name) => quote(name));
  return invalidInput(
    `${nameOf(folder)} holds several backtests, such as ${some.join(' and ')}. Name one; list_backtests finds them.`,
  );
}

/** The one run among `paths` that holds the most. A file that cannot be read might be the run. */
async function onlyRun(folder: LeanFile, paths: string[], runtime: Runtime): Promise<LocalRun | undefined> {
  const namesOf = (some: string[]) => some.map((path) => basename(path));
  if (paths.length > MAX_FILES_TRIED) throw severalRunsError(folder, namesOf(paths));
  const runs: LocalRun[] = [];
  const failures: CodedError[] = [];
  const ofRank = (rank: number) => runs.filter(({ contents }) => RANKS[contents.kind] === rank);
  for (const path of paths) {
    const file = await locateLeanFile(path, runtime).catch(expectedFailure);
    if (file instanceof CodedError) continue;
    const contents = await readLeanFile(file, runtime).catch(expectedFailure);
    if (contents instanceof CodedError) failures.push(contents);
    else if (contents.kind !== 'other') runs.push({ file, contents });
    if (ofRank(0).length > 1) break;
  }
  if (ofRank(0).length === 0 && failures[0]) throw failures[0];
  const found = ofRank(Math.min(...runs.map(({ contents }) => RANKS[contents.kind])));
  if (found.length > 1) throw severalRunsError(folder, namesOf(found.map(({ file }) => file.path)));
  return found[0];
}

async function runInFolder(folder: LeanFile, runtime: Runtime): Promise<LocalRun> {
  const { files } = await listFolder(folder.path, runtime);
  const own = await onlyRun(folder, resultsAmong(files), runtime);
  if (own) return own;
  const paths = (await findRuns(folder, runtime)).runs.map(({ path }) => path);
  if (paths.length > 1) throw severalRunsError(folder, paths);
  if (paths[0]) return runInFile(await locateLeanFile(paths[0], runtime), runtime);
  const events = files.filter((path) => EVENTS_NAME.test(path));
  const tables = files.filter((path) => /\.csv(\.gz)?$/i.test(path));
  const part = (await onlyRun(folder, uniqueBy(events, stemOf), runtime)) ?? (await onlyRun(folder, tables, runtime));
  if (part) return part;
  throw new CodedError('not_found', `There is no backtest in ${nameOf(folder)}. ${WANTED}`);
}

export async function openLocalRun(path: string, runtime: Runtime): Promise<LocalRun> {
  const file = await locateLeanFile(path, runtime);
  return file.isFolder ? runInFolder(file, runtime) : runInFile(file, runtime);
}

/** The LEAN CLI names each deployment's folder by its start, so in a project the latest sorts last. */
async function latestDeploymentIn(path: string, runtime: Runtime): Promise<string> {
  const given = await locateLeanFile(path, runtime);
  if (!given.isFolder) return path;
  const { files, folders } = await listFolder(given.path, runtime);
  const live = folders.find((folder) => basename(folder) === 'live');
  // An archive may hold the project's folder and nothing else.
  const inner = live ?? (files.length === 0 && folders.length === 1 ? folders[0] : undefined);
  if (inner) return latestDeploymentIn(inner, runtime);
  return (basename(given.path) === 'live' && folders.findLast((folder) => DEPLOYMENT_FOLDER.test(folder))) || path;
}

/** A live run, or a list of orders or events that may be one's. A project's folder gives its latest deployment. */
export async function openLiveRun(path: string, runtime: Runtime): Promise<LocalRun> {
  const run = await openLocalRun(await latestDeploymentIn(path, runtime), runtime);
  if (run.contents.kind !== 'result' && run.contents.kind !== 'summary') return run;
  const advice = 'The tools named for backtests read it, and analyze_backtest_orders gives what it left open.';
  throw invalidInput(`${nameOf(run.file)} is a backtest, not a live run. ${advice}`);
}

/** What a run's state means for an answer. A question about a live run does not expect it to have ended. */
export function stateWarnings({ contents: { summary } }: LocalRun, { isLive = false } = {}): Completeness {
  if (!summary) return COMPLETE;
  if (!isLive || summary.isFinished !== false) return runWarnings(summary);
  return notice('The deployment was running when LEAN last wrote its files, which it does about every 10 minutes.');
}

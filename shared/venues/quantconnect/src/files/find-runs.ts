import { basename, join } from 'node:path';
import { currentScope, expectedFailure } from '@marketglass/core/call-scope';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { describeSource } from '../lean/backtest.ts';
import type { Summary } from '../lean/summary.ts';
import { heldBy } from '../memory/held.ts';
import { listFolder, resultsAmong, SUMMARY_NAME, stemOf } from './folder.ts';
import { nameOf, readLeanFile } from './read-file.ts';
import { type LeanFile, locateLeanFile } from './zipped.ts';

const MAX_FILES = 1000;
const MAX_FOLDERS = 5000;
/** A run lies three folders below a workspace: the project, `backtests`, then the run's own. */
const MAX_DEPTH = 3;
const NOT_RUNS = ['code', 'data', 'node_modules', 'storage', 'bin', 'obj'];

interface FoundRun {
  /** The path of the result file. */
  path: string;
  summary: Omit<Summary, 'trades'>;
}

function tooManyFilesError(root: string): CodedError {
  const limits = `${MAX_FILES} JSON files or ${MAX_FOLDERS} folders`;
  return new CodedError('limit_exceeded', `${quote(root)} holds over ${limits}. Name one project's folder.`);
}

async function candidatesUnder(root: string, runtime: Runtime): Promise<string[]> {
  const found: string[] = [];
  const queue = [{ path: root, depth: 0 }];
  for (const { path, depth } of queue) {
    const { files, folders } = await listFolder(path, runtime);
    const runs = join(path, 'backtests');
    // Beside a project's backtests lie its settings, live runs and optimizations.
    const isProject = folders.includes(runs);
    if (!isProject) found.push(...resultsAmong(files).slice(0, MAX_FILES + 1));
    const inner = isProject ? [runs] : folders.filter((folder) => !NOT_RUNS.includes(basename(folder)));
    if (found.length > MAX_FILES || queue.length + inner.length > MAX_FOLDERS) throw tooManyFilesError(root);
    if (depth < MAX_DEPTH) queue.push(...inner.map((folder) => ({ path: folder, depth: depth + 1 })));
  }
  return found;
}

/** Only the summary is kept, so that the memory of a search does not grow with the sizes of the runs. */
async function summaryIn(path: string, runtime: Runtime): Promise<FoundRun['summary'] | undefined> {
  const file = await locateLeanFile(path, runtime);
  const release = heldBy(runtime).mark();
  const contents = await readLeanFile(file, runtime);
  release();
  if (contents.kind === 'other' || !contents.summary) return undefined;
  const { trades: _, ...summary } = contents.summary;
  return summary;
}

/** The backtests in a LEAN CLI project or workspace, read from their small summary files where they have them. */
export async function findRuns(root: LeanFile, runtime: Runtime) {
  const paths = root.isFolder ? await candidatesUnder(root.path, runtime) : [root.path];
  const runs: FoundRun[] = [];
  const failures: CodedError[] = [];
  const present = new Set(paths);
  const hasResult = (summary: string) => ['.json', '.json.gz'].some((ending) => present.has(stemOf(summary) + ending));
  for (const path of paths.filter((path) => !SUMMARY_NAME.test(path) || !hasResult(path))) {
    currentScope().signal.throwIfAborted();
    const summary = `${stemOf(path)}-summary.json`;
    const shortest = present.has(summary) ? summary : path;
    const found = await summaryIn(shortest, runtime).catch(expectedFailure);
    if (found instanceof CodedError) failures.push(found);
    else if (found) runs.push({ path, summary: found });
  }
  if (!root.isFolder && runs.length + failures.length === 0) {
    const contents = await readLeanFile(root, runtime);
    const what = contents.kind === 'other' ? contents.what : `${describeSource(contents.kind)} but no statistics`;
    throw invalidInput(`${nameOf(root)} is ${what}. Give a result file, or a project's folder.`);
  }
  return { runs, failures };
}

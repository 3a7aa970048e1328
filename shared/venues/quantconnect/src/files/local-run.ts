import { basename } from 'node:path';
import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { mergeWarnings } from '../completeness.ts';
import { type Backtest, listedTrades, runWarnings } from '../lean/backtest.ts';
import { EQUITY_CHART, readChart } from '../lean/chart.ts';
import { BENCHMARK_CHART, benchmarkIn, type Curves, equityIn } from '../lean/curves.ts';
import type { RunContents } from './contents.ts';
import { findRuns } from './find-runs.ts';
import { listFolder, mayBeResult } from './folder.ts';
import { withEvents } from './join-events.ts';
import { nameOf, readLeanFile } from './read-file.ts';
import { type LeanFile, locateLeanFile } from './zipped.ts';

const MAX_FILES_TRIED = 50;
const WANTED = 'Give a LEAN result file or its folder, a saved API reply or the orders CSV.';

interface LocalRun extends RunContents {
  file: LeanFile;
}

async function runInFile(file: LeanFile, runtime: Runtime): Promise<LocalRun> {
  const contents = await readLeanFile(file, runtime);
  if (contents.kind === 'run') return { ...contents, file };
  const what = contents.kind === 'events' ? "an order-events file, which holds only the orders' events" : contents.what;
  throw invalidInput(`${nameOf(file)} is ${what}. ${WANTED}`);
}

function severalRunsError(folder: LeanFile, names: string[]): CodedError {
  const some = names.slice(0, 3).map((name) => quote(name));
  return invalidInput(
    `${nameOf(folder)} holds several backtests, such as ${some.join(' and ')}. Name one; list_backtests finds them.`,
  );
}

/** The one run with orders among `paths`, else their one summary. A file that cannot be read might be the run. */
async function onlyRun(folder: LeanFile, paths: string[], runtime: Runtime): Promise<LocalRun | undefined> {
  if (paths.length > MAX_FILES_TRIED)
    throw severalRunsError(
      folder,
      paths.map((path) => basename(path)),
    );
  const runs: LocalRun[] = [];
  const summaries: LocalRun[] = [];
  const failures: CodedError[] = [];
  for (const path of paths) {
    const file = await locateLeanFile(path, runtime).catch(expectedFailure);
    if (file instanceof CodedError) continue;
    const contents = await readLeanFile(file, runtime).catch(expectedFailure);
    if (contents instanceof CodedError) failures.push(contents);
    else if (contents.kind === 'run') (contents.orders ? runs : summaries).push({ ...contents, file });
    if (runs.length > 1) break;
  }
  if (runs.length === 0 && failures[0]) throw failures[0];
  const found = runs.length > 0 ? runs : summaries;
  if (found.length > 1)
    throw severalRunsError(
      folder,
      found.map(({ file }) => basename(file.path)),
    );
  return found[0];
}

async function runInFolder(folder: LeanFile, runtime: Runtime): Promise<LocalRun> {
  const { files } = await listFolder(folder.path, runtime);
  const own = await onlyRun(folder, files.filter(mayBeResult), runtime);
  if (own) return own;
  const { runs } = await findRuns(folder, runtime);
  if (runs.length > 1)
    throw severalRunsError(
      folder,
      runs.map(({ path }) => path),
    );
  if (runs[0]) return runInFile(await locateLeanFile(runs[0].path, runtime), runtime);
  const exported = await onlyRun(
    folder,
    files.filter((path) => /\.csv$/i.test(path)),
    runtime,
  );
  if (exported) return exported;
  throw new CodedError('not_found', `There is no backtest in ${nameOf(folder)}. ${WANTED}`);
}

export async function openLocalRun(path: string, runtime: Runtime): Promise<LocalRun> {
  const file = await locateLeanFile(path, runtime);
  return file.isFolder ? runInFolder(file, runtime) : runInFile(file, runtime);
}

export async function readLocalBacktest(path: string, runtime: Runtime): Promise<Backtest> {
  const { file, orders, summary, hasEventsFile, completeness } = await openLocalRun(path, runtime);
  if (!orders) return { kind: 'summary', orders: [], trades: null, summary, asOf: Date.now(), ...completeness };
  const joined = hasEventsFile && orders.length > 0 ? await withEvents(file, orders, runtime) : undefined;
  return {
    kind: summary ? 'result' : 'orders',
    orders: joined?.orders ?? orders,
    trades: listedTrades(summary),
    summary,
    asOf: Date.now(),
    ...mergeWarnings(completeness, joined?.completeness),
  };
}

export async function readLocalCurves(path: string, runtime: Runtime): Promise<Curves> {
  const { charts, orders, summary } = await openLocalRun(path, runtime);
  return {
    equity: equityIn(readChart(charts[EQUITY_CHART])),
    benchmark: benchmarkIn(readChart(charts[BENCHMARK_CHART])),
    thinnedBy: orders ? null : 'lean',
    asOf: Date.now(),
    ...mergeWarnings(!!summary && runWarnings(summary)),
  };
}

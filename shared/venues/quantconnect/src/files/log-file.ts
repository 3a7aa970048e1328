import { basename, dirname } from 'node:path';
import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { type Completeness, mergeWarnings, notice } from '../completeness.ts';
import { sizeOfText } from '../memory/sizes.ts';
import { listFolder, stemOf } from './folder.ts';
import { type LocalRun, openLiveRun, openLocalRun, stateWarnings } from './local-run.ts';
import { LOG_START, LogText } from './log-text.ts';
import { nameOf, readOnce } from './read-file.ts';
import { decodeLeanText, type LeanFile, locateLeanFile, readLeanBytes } from './zipped.ts';

const MAX_LOG_BYTES = 50e6;
const LOG_NAME = /(log[^/\\]*\.txt|\.log)(\.gz)?$/i;

function readLog(file: LeanFile, runtime: Runtime) {
  return readOnce(`log ${file.version}`, runtime, async () => {
    const bytes = await readLeanBytes(file, MAX_LOG_BYTES);
    const text = (await decodeLeanText(file, bytes, runtime)).trimEnd();
    const value = { log: new LogText(text), startsAsLog: LOG_START.test(text), isUtf8: !text.includes('\uFFFD') };
    return { value, inputBytes: bytes.length, heapBytes: sizeOfText(text) };
  });
}

/** Finds the algorithm's own log, as LEAN or the website names it, or else the engine's log. */
async function logBeside(result: LeanFile, runtime: Runtime): Promise<LeanFile> {
  const { files } = await listFolder(dirname(result.path), runtime);
  const stem = stemOf(basename(result.path));
  // A browser numbers a second download at the end of its name.
  const [, name = stem, copy = ''] = /^(.*)( \(\d+\))$/.exec(stem) ?? [];
  const wanted = [`${stem}-log.txt`, `${name}-log${copy}.txt`, `${name}_logs${copy}.txt`, 'log.txt'];
  const [log] = wanted.flatMap((one) =>
    files.filter((path) => basename(path, '.gz').toLowerCase() === one.toLowerCase()),
  );
  if (log) return locateLeanFile(log, runtime);
  const advice = `LEAN would name it ${quote(wanted[0])}. If it has another name, pass the log's own path.`;
  throw new CodedError('not_found', `There is no log file beside ${nameOf(result)}. ${advice}`);
}

/** A log that the user has renamed is told by how it starts. */
async function isLog(file: LeanFile, runtime: Runtime): Promise<boolean> {
  if (file.isFolder) return false;
  if (LOG_NAME.test(file.path)) return true;
  if (/\.(json|csv)(\.gz)?$/i.test(file.path) || file.bytes > MAX_LOG_BYTES) return false;
  return (await readLog(file, runtime)).startsAsLog;
}

/** A run that fails as it starts leaves a log and no result. */
async function onlyLogIn(folder: LeanFile, runtime: Runtime): Promise<LeanFile | undefined> {
  const logs = (await listFolder(folder.path, runtime)).files.filter((path) => LOG_NAME.test(path));
  const own = logs.filter((path) => basename(path).toLowerCase() !== 'log.txt');
  const [log, another] = own.length > 0 ? own : logs;
  return log && !another ? locateLeanFile(log, runtime) : undefined;
}

async function findLog(path: string, runtime: Runtime, isLive: boolean): Promise<{ file: LeanFile; run?: LocalRun }> {
  const given = await locateLeanFile(path, runtime);
  if (await isLog(given, runtime)) return { file: given };
  const run = await (isLive ? openLiveRun : openLocalRun)(path, runtime).catch(expectedFailure);
  if (!(run instanceof CodedError)) return { file: await logBeside(run.file, runtime), run };
  const file = given.isFolder && run.code === 'not_found' ? await onlyLogIn(given, runtime) : undefined;
  if (!file) throw run;
  return { file };
}

/** `path` names a run, or the log itself. */
export async function readLocalLog(
  path: string,
  runtime: Runtime,
  { isLive = false } = {},
): Promise<{ log: LogText; completeness: Completeness }> {
  const { file, run } = await findLog(path, runtime, isLive);
  const { log, startsAsLog, isUtf8 } = await readLog(file, runtime);
  // A name such as login.txt or token.log does not make a file a log.
  if (!run && !startsAsLog) {
    throw invalidInput(`${nameOf(file)} is not a LEAN log, whose first line starts with a date and a time.`);
  }
  const completeness = mergeWarnings(
    run && stateWarnings(run, { isLive }),
    !isUtf8 && notice('The log is not all UTF-8, so some characters show as \uFFFD.'),
  );
  return { log, completeness };
}

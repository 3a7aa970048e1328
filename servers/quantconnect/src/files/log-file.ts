import { dirname, join } from 'node:path';
import { readTextFile } from '@marketglass/core/allowed-files';
import { CodedError } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { listFolder, stemOf } from './folder.ts';
import { openLocalRun } from './local-run.ts';
import { nameOf } from './read-file.ts';

const MAX_LOG_BYTES = 50e6;

/** The algorithm's own log beside a result, else the engine's. */
export async function readLocalLog(path: string, runtime: Runtime) {
  const { file, summary } = await openLocalRun(path, runtime);
  const folder = dirname(file.path);
  const { files } = await listFolder(folder);
  const log = [`${stemOf(file.path)}-log.txt`, join(folder, 'log.txt')].find((name) => files.includes(name));
  if (!log) throw new CodedError('not_found', `There is no log file beside ${nameOf(file)}.`);
  const text = (await readTextFile(await runtime.files.locate(log), MAX_LOG_BYTES)).trimEnd();
  return { lines: text === '' ? [] : text.split(/\r?\n/), summary };
}

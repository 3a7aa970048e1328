// A live run's folder has one main file, and files for each day and hour that repeat parts of it in more detail.
import { dirname } from 'node:path';
import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { DAY, HOUR } from '@marketglass/core/time';
import { type Completeness, incomplete, mergeWarnings } from '../completeness.ts';
import type { RunContents } from './contents.ts';
import { DATED_NAME, listFolder, stemOf } from './folder.ts';
import { readLeanFile } from './read-file.ts';
import { type LeanFile, locateLeanFile } from './zipped.ts';

const MAX_FAILURES_SHOWN = 3;

export interface DatedFile {
  path: string;
  step: '10minute' | 'minute' | 'second';
  /** The day or the hour that it covers. */
  start: number;
  end: number;
  /** A file of seconds holds one chart. This is its name as LEAN escapes it. */
  chart: string | undefined;
}

function datedFile(path: string): DatedFile[] {
  const { day, hour, step, chart } = DATED_NAME.exec(path)?.groups ?? {};
  const start = Date.parse(`${day}T${hour ?? '00'}:00:00Z`);
  if (Number.isNaN(start)) return [];
  const isHour = step === undefined;
  const known = isHour ? 'second' : step.length > 'minute'.length ? '10minute' : 'minute';
  return [{ path, step: known, start, end: start + (isHour ? HOUR : DAY), chart }];
}

/** The day and hour files of the deployment that `file` belongs to, oldest first. */
export async function datedFilesBeside(file: LeanFile, runtime: Runtime): Promise<DatedFile[]> {
  const { files } = await listFolder(dirname(file.path), runtime);
  return files
    .filter((path) => stemOf(path) === stemOf(file.path))
    .flatMap(datedFile)
    .sort((a, b) => a.start - b.start);
}

/** One file for each day: that of the wanted step, or else the other. */
export function oneFileADay(files: DatedFile[], wanted: '10minute' | 'minute'): DatedFile[] {
  const byDay = new Map<number, DatedFile>();
  for (const file of files) {
    if (file.step !== 'second' && byDay.get(file.start)?.step !== wanted) byDay.set(file.start, file);
  }
  return [...byDay.values()];
}

/** A file that cannot be read, as when LEAN is writing it, is left out with a warning. */
export async function readDatedFiles(files: DatedFile[], runtime: Runtime) {
  const parts: (DatedFile & { contents: RunContents; version: string })[] = [];
  const failures: string[] = [];
  for (const dated of files) {
    const read = async () => {
      const file = await locateLeanFile(dated.path, runtime);
      return { contents: await readLeanFile(file, runtime), version: file.version };
    };
    const part = await read().catch(expectedFailure);
    if (part instanceof CodedError) failures.push(part.message);
    else if (part.contents.kind !== 'other') parts.push({ ...dated, ...part, contents: part.contents });
  }
  const causes = failures.slice(0, MAX_FAILURES_SHOWN).join(' ');
  const completeness: Completeness = mergeWarnings(
    failures.length > 0 && incomplete(`${failures.length} of the deployment's dated files were left out. ${causes}`),
  );
  return { parts, completeness };
}

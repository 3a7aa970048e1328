import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { uniqueBy } from '@marketglass/core/collections';
import { CodedError, messageOf } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { countInput } from '../memory/input-limit.ts';
import { zipHolding } from './zipped.ts';

/** A live run's folder gains files by the hour, and a name costs about as much work as this much of a file. */
const INPUT_BYTES_PER_NAME = 200;

interface Folder {
  files: string[];
  /** Symbolic links are not listed as folders, so a search cannot leave the allowed folders or go round in circles. */
  folders: string[];
}

/** `names` are the paths of all the files at any depth below the folder. */
function zippedFolder(path: string, names: string[]): Folder {
  const paths = (areFolders: boolean) => {
    const firstSteps = names
      .filter((name) => name.includes('/') === areFolders)
      .map((name) => name.split('/')[0] ?? '');
    return [...new Set(firstSteps)].map((step) => join(path, step)).sort();
  };
  return { files: paths(false), folders: paths(true) };
}

export async function listFolder(path: string, runtime: Runtime): Promise<Folder> {
  const zip = await zipHolding(path, runtime);
  if (zip) {
    const prefix = zip.inner && `${zip.inner}/`;
    return zippedFolder(
      path,
      zip.files.flatMap(({ name }) => (name.startsWith(prefix) ? name.slice(prefix.length) : [])),
    );
  }
  const entries = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
    throw new CodedError('permission', `The folder ${quote(path)} cannot be listed: ${quote(messageOf(error))}.`);
  });
  countInput(`folder ${path}`, INPUT_BYTES_PER_NAME * entries.length);
  const shown = entries.filter(({ name }) => !name.startsWith('.'));
  const paths = (areFolders: boolean) =>
    shown
      .filter((entry) => entry.isDirectory() === areFolders)
      .map(({ name }) => join(path, name))
      .sort();
  return { files: paths(false), folders: paths(true) };
}

export const EVENTS_NAME = /events[^/\\]*\.json(\.gz)?$/i;
export const DAILY_EVENTS_NAME = /-\d{4}-\d\d-\d\d-order-events\.json(\.gz)?$/i;
export const SUMMARY_NAME = /-summary\.json$/i;
/** A live run's file of one day, or of one hour of one chart. */
export const DATED_NAME =
  /-(?<day>\d{4}-\d\d-\d\d)(_(?<step>(10)?minute)|-(?<hour>\d\d)_second_(?<chart>[^/\\]*))\.json(\.gz)?$/;
const OTHER_ENDINGS = /((-summary|(-\d{4}-\d\d-\d\d)?-order-events)?\.json|(_orders|_trades)?\.csv)(\.gz)?$/i;
const NEVER_A_RESULT = /(order-events|data-monitor-report|alpha-results)[^/\\]*$/i;

/** What the names of all of a run's files start with. */
export const stemOf = (path: string) => path.replace(DATED_NAME.test(path) ? DATED_NAME : OTHER_ENDINGS, '');

/** The files that may each hold a run. A deployment has one among them: its main file, or else its newest day's. */
export function resultsAmong(files: string[]): string[] {
  const json = files.filter((path) => /\.json(\.gz)?$/i.test(path) && !NEVER_A_RESULT.test(path));
  const undated = json.filter((path) => !DATED_NAME.test(path));
  const stems = new Set(undated.map(stemOf));
  const orphans = json.filter((path) => !stems.has(stemOf(path)));
  // A day's files sort after those of its hours, and hold more.
  return [...undated, ...uniqueBy(orphans, stemOf)];
}

/** The file that stands for the deployment of a dated file. */
export async function mainFileOf(dated: string, runtime: Runtime): Promise<string> {
  const { files } = await listFolder(dirname(dated), runtime);
  return resultsAmong(files).find((path) => stemOf(path) === stemOf(dated)) ?? dated;
}

import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { CodedError, messageOf } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';

interface Folder {
  files: string[];
  /** Symbolic links are not listed as folders, so a search cannot leave the allowed folders or go round in circles. */
  folders: string[];
}

export async function listFolder(path: string): Promise<Folder> {
  const entries = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
    throw new CodedError('permission', `The folder ${quote(path)} cannot be listed: ${quote(messageOf(error))}.`);
  });
  const shown = entries.filter(({ name }) => !name.startsWith('.'));
  const paths = (areFolders: boolean) =>
    shown
      .filter((entry) => entry.isDirectory() === areFolders)
      .map(({ name }) => join(path, name))
      .sort();
  return { files: paths(false), folders: paths(true) };
}

export const EVENTS_NAME = /events[^/\\]*\.json$/i;
export const SUMMARY_NAME = /-summary\.json$/i;
const NEVER_A_RESULT = /(order-events|data-monitor-report|alpha-results)[^/\\]*$/i;

export const stemOf = (path: string) => path.replace(/(-summary)?\.json$/i, '');

export const mayBeResult = (path: string) => /\.json$/i.test(path) && !NEVER_A_RESULT.test(path);

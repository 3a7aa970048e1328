import { realpath, stat } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { CodedError, invalidInput } from './errors.ts';
import { quote } from './secrets.ts';

export interface AllowedFile {
  /** The real path, with every link resolved. */
  path: string;
  isFolder: boolean;
  bytes: number;
  /** Changes whenever the file does, so it can key a cache. */
  version: string;
}

function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}

/** Dot-files and dot-folders hold keys and settings. A dot-folder that is itself allowed was chosen on purpose. */
function isHidden(folders: string[], path: string): boolean {
  const holders = folders.filter((folder) => isInside(folder, path));
  const hasDotStep = (folder: string) => `${sep}${relative(folder, path)}`.includes(`${sep}.`);
  return holders.length > 0 && holders.every(hasDotStep);
}

function dotFileRefusal(given: string): CodedError {
  const cause = `${quote(given)} is a dot-file, is in a dot-folder or links to one. These often hold keys`;
  return new CodedError('permission', `${cause}, and are never read. If it holds data, copy it to another name.`);
}

/** The only way for a tool to reach the disk: files inside the `--allow-dir` folders. */
export class AllowedFiles {
  readonly folders: readonly string[];

  constructor(folders: readonly string[]) {
    this.folders = folders.map((folder) => resolve(folder));
  }

  /** A relative path is looked for in each allowed folder in turn. */
  async locate(given: string): Promise<AllowedFile> {
    const roots = await Promise.all(this.folders.map((folder) => realpath(folder)));
    const candidates = roots.map((root) => resolve(root, given));
    const found = await Promise.all(candidates.map((candidate) => realpath(candidate).catch(() => undefined)));
    const folders = [...roots, ...this.folders];
    const isAllowed = (path: string) => folders.some((folder) => isInside(folder, path));
    const path = found.find((real) => real !== undefined && isAllowed(real));
    // The name is judged too, so that the answer does not tell whether a dot-file exists.
    const isRefused = [...candidates, ...(path ? [path] : [])].some((one) => isHidden(folders, one));
    if (isRefused) throw dotFileRefusal(given);
    if (path === undefined) {
      // Outside the allowed folders, a missing file and a present one get the same answer.
      const isMissing = candidates.some((candidate, index) => isAllowed(candidate) && !found[index]);
      throw isMissing ? new CodedError('not_found', `There is no file at ${quote(given)}.`) : this.#refusal(given);
    }
    const info = await stat(path);
    if (!info.isFile() && !info.isDirectory()) throw invalidInput(`${quote(given)} is not a regular file.`);
    const version = `${path}:${info.size}:${info.mtimeMs}:${info.ctimeMs}`;
    return { path, isFolder: info.isDirectory(), bytes: info.size, version };
  }

  #refusal(given: string): CodedError {
    const allowed = this.folders.length > 0 ? `Allowed: ${this.folders.join(', ')}.` : 'No folder is allowed.';
    const advice = 'Start the server with --allow-dir for the folder that holds it.';
    return new CodedError('permission', `${quote(given)} is outside the allowed folders. ${allowed} ${advice}`);
  }
}

/** The text of a file, which may be zipped or gzipped. `maxBytes` counts unpacked bytes. */
export async function readTextFile(file: Omit<AllowedFile, 'version'>, maxBytes: number): Promise<string> {
  const { decodeText, readFileContents } = await import('./file-contents.ts');
  return decodeText(await readFileContents(file, maxBytes));
}

import type { Stats } from 'node:fs';
import { chmod, lstat, mkdir, readdir, rm, rmdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** The layout's format. A release with another layout uses another folder. */
export const STORE_FORMAT = 1;

const OWNER_ONLY_FOLDER = 0o700;
const OPEN_TO_OTHERS = 0o077;
export const OWNER_ONLY_FILE = 0o600;

/** The paths that cacache and we write within a kind's folder. Nothing else is ever counted or deleted. */
const OWN_FILE =
  /^((content-v2\/sha256|index-v5)(\/[\da-f]{2}){2}\/[\da-f]{60}|tmp\/([\da-f-]{36}|[\da-f]{64}\.lock)|written|swept)$/;
const OWN_FOLDER = /^(content-v2|(content-v2\/sha256|index-v5)(\/[\da-f]{2}){0,2}|tmp)$/;

export const codeOf = (error: unknown) => (error instanceof Error && 'code' in error ? error.code : undefined);

/** A `catch` handler for a path that another process may have removed. */
export function ignoreMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
}

/** The store has a folder to itself inside the data folder, which may hold anything else. */
export async function storeFolderIn(dataDir: string | undefined): Promise<string> {
  // A client starts the server without a shell, which would have expanded the tilde.
  const parent =
    dataDir?.replace(/^~(?=$|[\\/])/, () => homedir()) ??
    (await import('env-paths')).default('marketglass', { suffix: '' }).cache;
  return resolve(parent, `marketglass-store-${STORE_FORMAT}`);
}

/** Undefined if the folder is absent. It refuses a link or another user's folder, whose entries could be read or forged. */
async function statOwnFolder(folder: string): Promise<Stats | undefined> {
  const stats = await lstat(folder).catch(ignoreMissing);
  if (!stats || (stats.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid))) return stats;
  throw new Error(`${folder} is not a folder of this user's own`);
}

export const isOwnFolder = async (folder: string) => (await statOwnFolder(folder)) !== undefined;

/** Gives true if the folder is new. */
export async function makeOwnFolder(folder: string): Promise<boolean> {
  if (await mkdir(folder, { recursive: true, mode: OWNER_ONLY_FOLDER })) return true;
  const { mode = 0 } = (await statOwnFolder(folder)) ?? {};
  if (mode & OPEN_TO_OTHERS) await chmod(folder, mode & OWNER_ONLY_FOLDER);
  return false;
}

/** cacache takes no modes, so a file that it wrote, and each folder up to `top`, are closed to others afterwards. */
export async function closeToOthers(file: string, top: string): Promise<void> {
  const changes = [chmod(file, OWNER_ONLY_FILE)];
  for (let folder = dirname(file); folder.length >= top.length; folder = dirname(folder)) {
    changes.push(chmod(folder, OWNER_ONLY_FOLDER));
  }
  await Promise.all(changes);
}

export interface OwnFile {
  path: string;
  /** Its path within the kind's folder, with forward slashes. */
  name: string;
  bytes: number;
  usedAt: number;
}

/** What the store wrote in a kind's folder, each folder after those inside it. No link is followed. */
export async function listOwn(top: string): Promise<{ files: OwnFile[]; folders: string[] }> {
  const files: OwnFile[] = [];
  const folders: string[] = [];
  async function visit(prefix: string): Promise<void> {
    const children = (await readdir(join(top, prefix), { withFileTypes: true }).catch(ignoreMissing)) ?? [];
    for (const child of children) {
      const name = prefix + child.name;
      const path = join(top, name);
      if (child.isDirectory() && OWN_FOLDER.test(name)) await visit(`${name}/`);
      const stats = child.isFile() && OWN_FILE.test(name) && (await lstat(path).catch(ignoreMissing));
      if (stats) files.push({ path, name, bytes: stats.size, usedAt: stats.mtimeMs });
    }
    folders.push(join(top, prefix));
  }
  if (await isOwnFolder(top)) await visit('');
  return { files, folders };
}

export const removeIfEmpty = (folder: string) => rmdir(folder).catch(() => {});

/** cacache gives nearly every file a folder of its own, which takes room too. */
export async function removeWithFolder(file: string): Promise<void> {
  await rm(file, { force: true });
  await removeIfEmpty(dirname(file));
}

// A zip archive is read as a folder, so `run.zip/123.json` names a file in it.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { AllowedFile } from '@marketglass/core/allowed-files';
import type { ZippedFile } from '@marketglass/core/archives';
import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { MINUTE } from '@marketglass/core/time';
import { LRUCache } from 'lru-cache';
import { heldBy } from '../memory/held.ts';
import { countInput } from '../memory/input-limit.ts';

export interface LeanFile extends AllowedFile {
  /** Set for a file in a zip archive. */
  zipped?: ZippedFile;
}

const MAX_ZIP_BYTES = 200e6;
/** The largest result, with its events and its log. */
const MAX_UNPACKED_BYTES = 450e6;
const ZIP_ENDING = /\.zip(?=$|[/\\])/gi;

/** One call looks into an archive many times, so the last one stays open for a while. */
const openZipOf = perRuntime(() => new LRUCache<string, ZippedFile[]>({ max: 1, ttl: MINUTE, ttlAutopurge: true }));

async function filesIn(archive: AllowedFile, runtime: Runtime): Promise<ZippedFile[]> {
  const known = openZipOf(runtime).get(archive.version);
  if (known) return known;
  const { checkFileSize } = await import('@marketglass/core/file-contents');
  const { listZip } = await import('@marketglass/core/archives');
  checkFileSize(archive, MAX_ZIP_BYTES);
  countInput(archive.version, archive.bytes);
  const files = await listZip({ path: archive.path, bytes: await readFile(archive.path) }, MAX_UNPACKED_BYTES);
  openZipOf(runtime).set(archive.version, files);
  return files;
}

/** The archive that a path leads into, with its files and the rest of the path. */
export async function zipHolding(path: string, runtime: Runtime) {
  for (const { index } of path.matchAll(ZIP_ENDING)) {
    const end = index + '.zip'.length;
    const archive = await runtime.files.locate(path.slice(0, end)).catch(expectedFailure);
    if (archive instanceof CodedError || archive.isFolder) continue;
    const steps = path.slice(end).split(/[/\\]/).filter(Boolean);
    return { archive, files: await filesIn(archive, runtime), inner: steps.join('/') };
  }
  return undefined;
}

/** Finds a file or a folder, on disk or in a zip archive. */
export async function locateLeanFile(path: string, runtime: Runtime): Promise<LeanFile> {
  const zip = await zipHolding(path, runtime);
  if (!zip) return runtime.files.locate(path);
  const { archive, files, inner } = zip;
  const zipped = files.find(({ name }) => name === inner);
  const isFolder = !zipped && (inner === '' || files.some(({ name }) => name.startsWith(`${inner}/`)));
  if (!zipped && !isFolder) throw new CodedError('not_found', `There is no file at ${quote(path)}.`);
  const version = `${archive.version}:${inner}`;
  return { path: join(archive.path, inner), isFolder, bytes: zipped?.bytes ?? 0, version, zipped };
}

/** A file's bytes once unpacked. They lie outside the heap. */
export async function readLeanBytes(file: LeanFile, maxBytes: number): Promise<Buffer> {
  const { checkFileSize, readFileContents } = await import('@marketglass/core/file-contents');
  checkFileSize(file, maxBytes);
  countInput(file.version, file.bytes);
  const bytes = file.zipped ? await file.zipped.unpack() : (await readFileContents(file, maxBytes)).bytes;
  countInput(file.version, bytes.length);
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export async function decodeLeanText({ path }: LeanFile, bytes: Buffer, runtime: Runtime): Promise<string> {
  const { decodeText } = await import('@marketglass/core/file-contents');
  // Text beyond Latin-1 takes two bytes a character.
  heldBy(runtime).makeRoom(2 * bytes.length);
  return decodeText({ path, bytes });
}

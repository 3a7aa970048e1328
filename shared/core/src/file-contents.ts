import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { isMainThread } from 'node:worker_threads';
import { CodedError, invalidInput } from './errors.ts';
import { binaryFormatOf, type FileContents, unreadFormat } from './file-formats.ts';
import { requireHeap } from './heap.ts';
import { quote } from './secrets.ts';

interface FileOnDisk {
  path: string;
  isFolder: boolean;
  bytes: number;
}

const megabytes = (bytes: number) => `${Math.ceil(bytes / 1e6)} MB`;

export function checkFileSize({ path, bytes }: FileOnDisk, maxBytes: number): void {
  if (bytes <= maxBytes) return;
  const sizes = `${megabytes(bytes)}, and the limit is ${megabytes(maxBytes)}`;
  throw new CodedError('limit_exceeded', `${quote(path)} is ${sizes}. Use a smaller file.`);
}

/** A file's bytes, or those of the one file in a zip or gzip archive. `maxBytes` limits both. */
export async function readFileContents(file: FileOnDisk, maxBytes: number): Promise<FileContents> {
  if (file.isFolder) throw invalidInput(`${quote(file.path)} is a folder. Name a file in it.`);
  checkFileSize(file, maxBytes);
  // Another thread has nothing else to do meanwhile, and waiting for each step takes longer than the reading.
  const contents = { path: file.path, bytes: isMainThread ? await readFile(file.path) : readFileSync(file.path) };
  switch (binaryFormatOf(contents.bytes)) {
    case 'a zip archive':
      return (await import('./archives.ts')).unzipOnlyFile(contents, maxBytes);
    case 'a gzip archive':
      return (await import('./archives.ts')).gunzipFile(contents, maxBytes);
    default:
      return contents;
  }
}

/** Reads UTF-8, or UTF-16 by its byte order mark. */
export async function decodeText({ path, bytes }: FileContents): Promise<string> {
  const format = binaryFormatOf(bytes);
  if (format) throw unreadFormat(quote(path), format);
  // Text beyond Latin-1 takes two bytes a character.
  requireHeap(2 * bytes.length);
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  const text = legacyHookDecode(bytes, 'utf-8');
  if (!text.includes('\0')) return text;
  throw unreadFormat(quote(path), 'binary data of an unknown format, or UTF-16 text with no byte order mark');
}

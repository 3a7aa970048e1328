import { join } from 'node:path';

/** A file of the reference data, which is read in place and is not part of the repository. */
export function referencePath(...parts: string[]): string {
  const folder = process.env.MARKETGLASS_REFERENCE_DIR;
  if (!folder) throw new Error('Set MARKETGLASS_REFERENCE_DIR to the folder that holds the reference data.');
  return join(folder, ...parts);
}

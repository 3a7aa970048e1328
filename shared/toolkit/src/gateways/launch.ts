import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Options } from '../cli/options.ts';

export interface Launch {
  command: string;
  args: string[];
}

/** How another program starts this server with the same flags. Paths are absolute: clients have their own PATH and folder. */
export function launchOf({ demo, maxRisk, allowDirs, policyFile }: Options): Launch {
  return {
    command: process.execPath,
    args: [
      // Every part of a bundle lies beside its entry.
      fileURLToPath(new URL('main.js', import.meta.url)),
      ...(demo ? ['--demo'] : []),
      ...(maxRisk === 'read' ? ['--max-risk', maxRisk] : []),
      ...(policyFile ? ['--policy', resolve(policyFile)] : []),
      ...allowDirs.flatMap((folder) => ['--allow-dir', resolve(folder)]),
    ],
  };
}

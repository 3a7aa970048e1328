import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import type { Plugin } from 'rolldown';

const REFERENCE = /new URL\(\s*(?:'(\.[^']+)',\s*import\.meta\.url|import\.meta\.resolve\('([^']+)'\)),?\s*\)/g;

/**
 * Ships the files that our code names by `new URL('./file', import.meta.url)` or
 * `new URL(import.meta.resolve('package/file'))`. A TypeScript file, such as a worker, is bundled; any other is copied.
 */
export const sideFiles: Plugin = {
  name: 'side-files',
  transform(code, id) {
    if (id.includes('node_modules') || !code.includes('import.meta')) return null;
    return code.replace(REFERENCE, (_, relative?: string, inPackage?: string) => {
      const path = createRequire(id).resolve(relative ?? inPackage ?? '');
      const fileName = basename(path).replace(/\.ts$/, '.js');
      if (path.endsWith('.ts')) this.emitFile({ type: 'chunk', id: path, fileName });
      else this.emitFile({ type: 'asset', source: readFileSync(path), fileName, originalFileName: path });
      return `new URL(${JSON.stringify(`./${fileName}`)}, import.meta.url)`;
    });
  },
};

import { execFileSync } from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { fileURLToPath } from 'node:url';
import threads, { type WorkerOptions } from 'node:worker_threads';
import { perProcess } from './per-process.ts';

const BUNDLER = fileURLToPath(new URL('bundle-worker.js', import.meta.url));

/**
 * Lets a server that runs from source start a worker thread from a TypeScript file. The file is bundled once, as in a
 * build, because a TypeScript loader in each new thread costs far more than most tests do.
 */
export function bundleWorkerThreads(): void {
  threads.Worker = perProcess('Worker', () => {
    const bundles = new Map<string, string>();
    function bundleOf(path: string): string {
      const code =
        bundles.get(path) ?? execFileSync(process.execPath, [BUNDLER, path], { encoding: 'utf8', maxBuffer: Infinity });
      bundles.set(path, code);
      return code;
    }
    return class extends threads.Worker {
      constructor(file: string | URL, options?: WorkerOptions) {
        if (file instanceof URL && file.pathname.endsWith('.ts')) {
          super(bundleOf(fileURLToPath(file)), { ...options, eval: true });
        } else {
          super(file, options);
        }
      }
    };
  });
  syncBuiltinESMExports();
}

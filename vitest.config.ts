// Serves the root and every package: Vitest finds this file from any folder, and runs the tests under that folder.
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

/** A test file's ending names its suite. These need more than a checkout, or are slow, so `npm test` leaves them out. */
const SUITES = ['reference', 'redis', 'browser', 'shipping', 'installs'];
const SLOW_SUITES = ['shipping', 'installs'];

/** CI adds suites to the main one, as in `WITH_SUITES="redis browser"`, so that all share its warm processes. */
const added = process.env.WITH_SUITES?.split(' ') ?? [];

const filesOf = (suite: string) => `**/*.${suite}.test.ts`;

function project(name: string, include: string, exclude: string[] = []) {
  const timeout = SLOW_SUITES.includes(name) ? 900_000 : 120_000;
  return {
    test: {
      name,
      include: [include],
      exclude: [...exclude, '**/node_modules'],
      setupFiles: [fileURLToPath(new URL('shared/testing/src/setup.ts', import.meta.url))],
      // The setup file keeps test files apart, at a small part of the cost of a process for each.
      isolate: false,
      // This library may be started only once, so it is loaded afresh whenever our own modules are.
      server: { deps: { inline: ['@resvg/resvg-wasm'] } },
      testTimeout: timeout,
      hookTimeout: timeout,
      // A busy machine may take far longer than the default second to paint a page.
      expect: { poll: { timeout: 30_000 } },
    },
  };
}

export default defineConfig({
  test: {
    // One more worker than cores, since many tests wait on a timer or on a child process.
    maxWorkers: availableParallelism() + 1,
    projects: [
      project('main', '**/*.test.ts', SUITES.filter((suite) => !added.includes(suite)).map(filesOf)),
      ...SUITES.map((suite) => project(suite, filesOf(suite))),
    ],
  },
});

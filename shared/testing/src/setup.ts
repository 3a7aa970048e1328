// Vitest runs this before each test file.
import { readFileSync } from 'node:fs';
import { forgetSecrets } from '@marketglass/core/secrets';
import nock from 'nock';
import { expect, vi } from 'vitest';
import { perProcess } from './per-process.ts';
import { bundleWorkerThreads } from './worker-threads.ts';

// Test files share a process and its modules, since loading and warming them again costs more than most tests do.
// A file that mocks a module gets modules of its own, and so does the file after it.
const previous = perProcess('previous test file', () => ({ hasMocks: false }));
const hasMocks = readFileSync(expect.getState().testPath ?? '', 'utf8').includes('vi.mock(');
if (hasMocks || previous.hasMocks) vi.resetModules();
previous.hasMocks = hasMocks;

forgetSecrets();
vi.useRealTimers();

// A child that inherits these variables must not use the user's own store.
process.env.MARKETGLASS_DATA_DIR = 'off';

nock.cleanAll();
nock.disableNetConnect();
nock.enableNetConnect(/^(127\.0\.0\.1|localhost)(:\d+)?$/);

bundleWorkerThreads();

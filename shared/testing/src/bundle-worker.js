// Writes the given TypeScript file and all that it imports as one script, and prints that script's path.
// It is a program of its own so that the tests' process need not load Rolldown.
import { hash } from 'node:crypto';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { assembled } from './assembled.ts';

const folder = fileURLToPath(new URL('../../../node_modules/.cache/threads', import.meta.url));
const { output } = await build({
  input: process.argv[2],
  platform: 'node',
  plugins: [assembled],
  write: false,
  output: { format: 'cjs', strict: true, codeSplitting: false, comments: false },
});
const path = join(folder, `${hash('sha1', process.argv[2])}.cjs`);
// Another process may be loading the same script, so it is replaced in one step.
mkdirSync(folder, { recursive: true });
writeFileSync(`${path}.${process.pid}`, output[0].code);
renameSync(`${path}.${process.pid}`, path);
process.stdout.write(path);

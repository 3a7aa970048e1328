// Runs Turborepo with the Node version in its cache keys, which it leaves out by itself. A build holds bytecode for
// one Node, and a test that passed on one Node says nothing about another.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';

const turbo = createRequire(import.meta.url).resolve('turbo/bin/turbo');
const env = { ...process.env, NODE_RUNTIME: `${process.version} ${process.platform} ${process.arch}` };
process.exitCode =
  spawnSync(process.execPath, [turbo, ...process.argv.slice(2)], { env, stdio: 'inherit' }).status ?? 1;

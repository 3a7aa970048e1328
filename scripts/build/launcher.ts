import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { crossOf } from '@marketglass/testing/strategies';
import type { Manifest } from '@marketglass/toolkit/manifest';

const initialize = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'build', version: '1' } };
const HANDSHAKE = [
  { id: 1, method: 'initialize', params: initialize },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
];

const sessionOf = (messages: object[]) =>
  messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');

const keepBytecode = (settled: string[]) => `
  const { scripts } = require('./dist/main.js');
  process.on('exit', () => scripts.forEach((script, path) => {
    if (!${JSON.stringify(settled)}.includes(path)) require('node:fs').writeFileSync(path, script.createCachedData());
  }));`;

/** Adds what a run compiles to the kept bytecode, except in the `settled` files. */
function rehearse(folder: string, words: string[], settled: string[], input = ''): void {
  // An empty store of its own, so that the store's code is compiled too and the user's store is left alone.
  const env = { MARKETGLASS_DATA_DIR: mkdtempSync(join(folder, 'store')) };
  execFileSync(process.execPath, ['-e', keepBytecode(settled), 'main.js', ...words], { input, env, stdio: 'pipe' });
}

/** A first backtest of a file runs on the main thread, where kept bytecode serves it. */
function rehearseBacktest(folder: string): void {
  const [ohlcv_file, policy] = [join(folder, 'candles.csv'), join(folder, 'policy.json')];
  writeFileSync(ohlcv_file, toCsv(randomWalk('build', 3000)));
  writeFileSync(policy, JSON.stringify({ version: '1', default: 'allow' }));
  const params = { name: 'backtest', arguments: { strategy_config: crossOf('sma', 5, 20), ohlcv_file } };
  const session = sessionOf([...HANDSHAKE, { id: 3, method: 'tools/call', params }]);
  rehearse(folder, ['--demo', '--allow-dir', folder, '--policy', policy], [], session);
}

/** Runs a handshake and simulated calls, since bytecode exists only for what has run. */
function rehearseAll({ tools }: Manifest, folder: string): void {
  rehearse(folder, [], [], sessionOf(HANDSHAKE));
  // Every start reads the handshake's bytecode, so the terminal's commands must not add to it.
  const settled = readdirSync('dist').map((file) => join(realpathSync('dist'), file));
  const heaviest = tools.findLast(({ risk }) => risk === 'execute') ?? tools[0];
  // A portfolio loads the classes of all its exchanges at once.
  const calls = tools.filter((tool) => tool === heaviest || tool.name.endsWith('_get_portfolio'));
  for (const { name, example } of calls) rehearse(folder, ['call', name, JSON.stringify(example), '--demo'], settled);
  if (tools.some(({ name }) => name === 'backtest')) rehearseBacktest(folder);
}

/** Writes dist/main.js, and the bytecode that it starts from. */
export function addLauncher(manifest: Manifest): void {
  writeFileSync('dist/package.json', JSON.stringify({ type: 'commonjs' }));
  copyFileSync(new URL('launcher.cjs', import.meta.url), 'dist/main.js');
  chmodSync('dist/main.js', 0o755);
  const folder = mkdtempSync(join(tmpdir(), 'marketglass-build-'));
  try {
    rehearseAll(manifest, folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

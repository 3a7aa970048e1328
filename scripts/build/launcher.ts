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

/** A first backtest of supplied candles runs on the main thread, where kept bytecode serves it. */
const SUPPLIED_BACKTEST = { strategy_config: crossOf('sma', 5, 20), ohlcv_json: toCsv(randomWalk('build', 150)) };

const keepBytecode = (settled: string[]) => `
  const { scripts } = require('./dist/main.js');
  process.on('exit', () => scripts.forEach((script, path) => {
    if (!${JSON.stringify(settled)}.includes(path)) require('node:fs').writeFileSync(path, script.createCachedData());
  }));`;

/** Adds what a run compiles to the kept bytecode, except in the `settled` files. */
function rehearse(words: string[], settled: string[], input = ''): void {
  // An empty store of its own, so that the store's code is compiled too and the user's store is left alone.
  const env = { MARKETGLASS_DATA_DIR: mkdtempSync(join(tmpdir(), 'marketglass-build-')) };
  try {
    execFileSync(process.execPath, ['-e', keepBytecode(settled), 'main.js', ...words], { input, env, stdio: 'pipe' });
  } finally {
    rmSync(env.MARKETGLASS_DATA_DIR, { recursive: true });
  }
}

/** Writes dist/main.js, then runs a handshake and simulated calls, since bytecode exists only for what has run. */
export function addLauncher({ tools }: Manifest): void {
  writeFileSync('dist/package.json', JSON.stringify({ type: 'commonjs' }));
  copyFileSync(new URL('launcher.cjs', import.meta.url), 'dist/main.js');
  chmodSync('dist/main.js', 0o755);
  rehearse([], [], HANDSHAKE.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join(''));
  // Every start reads the handshake's bytecode, so it must not grow.
  const settled = readdirSync('dist').map((file) => join(realpathSync('dist'), file));
  const heaviest = tools.findLast(({ risk }) => risk === 'execute') ?? tools[0];
  // A portfolio loads the classes of all its exchanges at once.
  const calls = tools.filter((tool) => tool === heaviest || tool.name.endsWith('_get_portfolio'));
  for (const { name, example } of calls) rehearse(['call', name, JSON.stringify(example), '--demo'], settled);
  if (tools.some(({ name }) => name === 'backtest')) {
    rehearse(['call', 'backtest', JSON.stringify(SUPPLIED_BACKTEST), '--demo'], settled);
  }
}

import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, writeFileSync } from 'node:fs';

const initialize = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'build', version: '1' } };
const HANDSHAKE = [
  { id: 1, method: 'initialize', params: initialize },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
];

const KEEP_BYTECODE = `
  const { script } = require('./dist/main.js');
  process.on('exit', () => require('node:fs').writeFileSync('dist/start.js.cache', script.createCachedData()));`;

/** Writes dist/main.js, then runs it through a handshake so that the bytecode kept covers all that a start executes. */
export function addLauncher(): void {
  writeFileSync('dist/package.json', JSON.stringify({ type: 'commonjs' }));
  writeFileSync('dist/start.js.cache', '');
  copyFileSync(new URL('launcher.cjs', import.meta.url), 'dist/main.js');
  chmodSync('dist/main.js', 0o755);
  const input = HANDSHAKE.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');
  execFileSync(process.execPath, ['-e', KEEP_BYTECODE], { input, env: {} });
}

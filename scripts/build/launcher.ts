import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, writeFileSync } from 'node:fs';
import type { Manifest } from '@marketglass/toolkit/manifest';

const initialize = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'build', version: '1' } };
const HANDSHAKE = [
  { id: 1, method: 'initialize', params: initialize },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
];

const KEEP_BYTECODE = `
  const { uncached } = require('./dist/main.js');
  process.on('exit', () => uncached.forEach((script, path) => require('node:fs').writeFileSync(path, script.createCachedData())));`;

function rehearse(words: string[], input = ''): void {
  execFileSync(process.execPath, ['-e', KEEP_BYTECODE, 'main.js', ...words], { input, env: {}, stdio: 'pipe' });
}

/** Writes dist/main.js, then runs a handshake and a simulated call, since bytecode exists only for what has run. */
export function addLauncher({ tools }: Manifest): void {
  writeFileSync('dist/package.json', JSON.stringify({ type: 'commonjs' }));
  copyFileSync(new URL('launcher.cjs', import.meta.url), 'dist/main.js');
  chmodSync('dist/main.js', 0o755);
  rehearse([], HANDSHAKE.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join(''));
  const tool = tools.findLast(({ risk }) => risk === 'execute') ?? tools[0];
  if (tool) rehearse(['call', tool.name, JSON.stringify(tool.example), '--demo']);
}

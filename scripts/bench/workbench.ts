import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connectByStdio } from '@marketglass/testing/clients';
import { programOf } from '@marketglass/testing/servers';
import { textOf } from '@marketglass/toolkit/result';
import type { RawArguments } from '@marketglass/toolkit/tool';

const folder = mkdtempSync(join(tmpdir(), 'marketglass-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

export function scratchFile(name: string, content: string | Uint8Array): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const policy = scratchFile('policy.json', JSON.stringify({ version: '1', default: 'allow' }));

/** Lifts the limit on calls, and lets a server read the scratch files. */
export const SCRATCH_FLAGS = ['--policy', policy, '--allow-dir', folder];

interface ServerSetup {
  variables?: Record<string, string>;
  nodeFlags?: string[];
  /** Another build's main.js, to start in place of this one's. */
  program?: string;
  /** Points the server at a loopback venue, in place of its simulation. */
  env?: Record<string, string> | undefined;
}

/** A built server on stdio with no call limit, which may read the scratch files and reaches no real venue. */
export async function startServer(server: string, setup: ServerSetup = {}) {
  const { nodeFlags = [], env, variables, program = programOf(server) } = setup;
  const flags = [...(env ? [] : ['--demo']), ...SCRATCH_FLAGS];
  const client = await connectByStdio([...nodeFlags, program, ...flags], { ...env, ...variables });
  async function call(name: string, args: RawArguments) {
    const result = await client.callTool({ name, arguments: args }, { timeout: 900_000 });
    if (result.isError) throw new Error(textOf(result));
    return JSON.parse(textOf(result));
  }
  return { call, pid: client.pid, close: () => client.close() };
}

export const SMA_CROSS = {
  fill: 'close',
  strategy_config: {
    indicators: [
      { name: 'sma', key: 'fast', params: { period: 20 } },
      { name: 'sma', key: 'slow', params: { period: 50 } },
    ],
    entry_conditions: [{ indicator: 'fast', operator: 'cross_above', value: 'slow' }],
    exit_conditions: [{ indicator: 'fast', operator: 'cross_below', value: 'slow' }],
  },
};

export const THOUSAND_PAIRS = { 'fast.period': { from: 5, to: 44 }, 'slow.period': { from: 50, to: 290, step: 10 } };

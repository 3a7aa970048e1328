import { spawnSync } from 'node:child_process';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { connectByHttp } from './clients.ts';
import { startHttpProgram } from './http-program.ts';
import { ownStore } from './own-store.ts';
import { callsOn } from './results.ts';
import { programOf } from './servers.ts';

type Variables = Record<string, string>;

/** Runs a built server's command line to its end. */
export function runCommand(server: string, args: string[], env: Variables = {}, cwd?: string, input?: string) {
  const { folder, remove } = ownStore();
  // The default folder is moved and none is named, since `config` would print a named one.
  const home = { HOME: folder, LOCALAPPDATA: folder };
  const options = {
    env: { ...getDefaultEnvironment(), ...home, ...env },
    cwd,
    input,
    encoding: 'utf8',
    timeout: 50_000,
  } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [programOf(server), ...args], options);
  remove();
  return { status, stdout, stderr };
}

/** A built server on a free port, stopped after the test. */
export async function serveHttp(server: string, args: string[] = [], env: Variables = {}) {
  const program = await startHttpProgram([programOf(server), '--http', '0', ...args], env);
  onTestFinished(async () => void (await program.stop()));
  return program;
}

export async function httpSession(url: string, token?: string) {
  const client = await connectByHttp(url, token);
  onTestFinished(() => client.close());
  return { client, ...callsOn(client) };
}

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '@marketglass/testing/checkout';
import { scratchFolder } from '@marketglass/testing/scratch';
import { loadDefinition } from '@marketglass/testing/servers';
import { expect } from 'vitest';

export const needsSandbox = (server: string) => server === 'blinkx';

/** The call that loads the most files of a bundle: the server's first execute tool, where it has one. */
export async function heaviestCall(server: string) {
  const { tools } = await loadDefinition(server);
  const tool =
    tools.find(({ name }) => name === 'run_strategy') ?? tools.find(({ risk }) => risk === 'execute') ?? tools[0];
  if (!tool) throw new Error(`${server} has no tools.`);
  const { name, example } = tool;
  return name === 'backtest'
    ? { name, args: { ...example, generate_chart: true }, expected: { demo: true, bars: expect.any(Number) } }
    : { name, args: example, expected: { demo: true, ...(name === 'run_strategy' && { status: 'finished' }) } };
}

export async function expectDemoCall(folder: string, server: string, bin: string, ...words: string[]): Promise<void> {
  const { name, args, expected } = await heaviestCall(server);
  const program = join(folder, 'node_modules/.bin', bin);
  const printed = run(folder, program, ...words, '--demo', 'call', name, JSON.stringify(args), '--json');
  expect(JSON.parse(printed)).toMatchObject(expected);
}

/** Installs a tarball or a git URL in a new project, and returns that project's folder. */
export function install(source: string): string {
  const folder = scratchFolder({ 'package.json': '{}' });
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', source);
  return folder;
}

export async function expectInstallsAlone(server: string, tarball: string): Promise<void> {
  const folder = install(tarball);
  await expectDemoCall(folder, server, `marketglass-${server}`);
  const scope = join(folder, 'node_modules/@marketglass');
  expect(readdirSync(scope)).toEqual([server]);
  expect(existsSync(join(folder, 'node_modules/pyodide'))).toBe(needsSandbox(server));
  const notices = readFileSync(join(scope, server, 'dist/THIRD_PARTY_NOTICES.txt'), 'utf8');
  expect(notices).toMatch(/^@modelcontextprotocol\/server \d.*\n[\s\S]*Permission is hereby granted/m);
}

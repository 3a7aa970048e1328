import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { getMcpConfigForManifest } from '@anthropic-ai/mcpb';
import { bareCopy, run } from '@marketglass/testing/checkout';
import { connectByStdio } from '@marketglass/testing/clients';
import { startHttpProgram } from '@marketglass/testing/http-program';
import { httpSession } from '@marketglass/testing/programs';
import { callsOn } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import { loadDefinition, ROOT, SERVERS } from '@marketglass/testing/servers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';

const mcpb = (...args) => run(ROOT, join(ROOT, 'node_modules/.bin/mcpb'), ...args);

/** The call that needs most of a bundle: its first execute tool, where it has one. */
async function heaviestCall(server) {
  const { tools } = await loadDefinition(server);
  const { name, example } =
    tools.find((tool) => tool.name === 'run_strategy') ?? tools.find(({ risk }) => risk === 'execute') ?? tools[0];
  return name === 'backtest'
    ? { name, args: { ...example, generate_chart: true }, expected: { demo: true, bars: expect.any(Number) } }
    : { name, args: example, expected: { demo: true, ...(name === 'run_strategy' && { status: 'finished' }) } };
}

async function expectDemoCall(folder, server, bin, ...words) {
  const { name, args, expected } = await heaviestCall(server);
  const program = join(folder, 'node_modules/.bin', bin);
  const printed = run(folder, program, ...words, '--demo', 'call', name, JSON.stringify(args), '--json');
  expect(JSON.parse(printed)).toMatchObject(expected);
}

function install(what) {
  const folder = scratchFolder({ 'package.json': '{}' });
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', what);
  return folder;
}

const release = mkdtempSync(join(tmpdir(), 'marketglass-release-'));
const packed = (server, ending) =>
  readdirSync(release)
    .filter((file) => file.startsWith(`marketglass-${server}-`) && file.endsWith(ending))
    .map((file) => join(release, file));

beforeAll(() => void run(ROOT, 'npm', 'run', 'pack', '--', release));
afterAll(() => rmSync(release, { recursive: true }));

describe.each(SERVERS)('%s', (server) => {
  const needsSandbox = server === 'blinkx';

  test('installs alone from its tarball, with its notices', async () => {
    const folder = install(packed(server, '.tgz')[0]);
    await expectDemoCall(folder, server, `marketglass-${server}`);
    expect(readdirSync(join(folder, 'node_modules/@marketglass'))).toEqual([server]);
    expect(existsSync(join(folder, 'node_modules/pyodide'))).toBe(needsSandbox);
    const notices = readFileSync(
      join(folder, 'node_modules/@marketglass', server, 'dist/THIRD_PARTY_NOTICES.txt'),
      'utf8',
    );
    expect(notices).toMatch(/^@modelcontextprotocol\/server \d.*\n[\s\S]*Permission is hereby granted/m);
  });

  test.skipIf(needsSandbox)(
    'has a valid .mcpb bundle that runs with every setting but the demo left empty',
    async () => {
      const extensionPath = scratchFolder();
      mcpb('unpack', packed(server, '.mcpb')[0], extensionPath);
      mcpb('validate', join(extensionPath, 'manifest.json'));
      const manifest = JSON.parse(readFileSync(join(extensionPath, 'manifest.json'), 'utf8'));
      const host = { manifest, extensionPath, systemDirs: {}, pathSeparator: '/' };
      const launch = await getMcpConfigForManifest({ ...host, userConfig: { marketglass_demo: true } });
      expect(JSON.stringify(launch)).not.toContain('user_config');
      const client = await connectByStdio(launch.args, launch.env);
      onTestFinished(() => client.close());
      const { name, args, expected } = await heaviestCall(server);
      expect(await callsOn(client).call(name, args)).toMatchObject(expected);
    },
  );

  test("builds and serves by the Dockerfile's steps", async () => {
    const folder = scratchFolder();
    run(bareCopy(), 'sh', 'scripts/pack/image-files.sh', server, folder);
    const program = await startHttpProgram([join(folder, 'server')], { MARKETGLASS_HTTP: '0', MARKETGLASS_DEMO: '1' });
    onTestFinished(async () => void (await program.stop()));
    const { name, args, expected } = await heaviestCall(server);
    expect(await (await httpSession(program.url)).call(name, args)).toMatchObject(expected);
  });
});

describe('the root', () => {
  async function expectEveryServer(folder) {
    for (const server of SERVERS) await expectDemoCall(folder, server, 'marketglass', server);
  }

  test('installs from a tarball', async () => {
    const tarball = run(ROOT, 'npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', release).trim();
    await expectEveryServer(install(join(release, tarball.split('\n').at(-1))));
  });

  test('installs from a git URL', async () => {
    const repository = bareCopy();
    run(repository, 'git', 'init');
    run(repository, 'git', 'add', '--all');
    run(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'Copy');
    await expectEveryServer(install(`git+${pathToFileURL(repository)}`));
  });

  test('runs the demo in a bare copy', () => {
    const printed = run(bareCopy(), 'npm', 'run', 'demo');
    for (const tool of ['btse_get_open_orders', 'read_backtest_orders', 'backtest', 'run_strategy']) {
      expect(printed).toContain(`${tool} (simulated data) ==\n\ndemo: true`);
    }
  });
});

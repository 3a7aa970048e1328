import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { getMcpConfigForManifest } from '@anthropic-ai/mcpb';
import { bareCopy, run } from '@marketglass/testing/checkout';
import { connectByStdio } from '@marketglass/testing/clients';
import { callsOn } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import { ROOT, SERVERS } from '@marketglass/testing/servers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { expectDemoCall, expectInstallsAlone, heaviestCall, install, needsSandbox } from './support/installs.ts';

const mcpb = (...args) => run(ROOT, join(ROOT, 'node_modules/.bin/mcpb'), ...args);

const release = mkdtempSync(join(tmpdir(), 'marketglass-release-'));
const packed = (server, ending) =>
  readdirSync(release)
    .filter((file) => file.startsWith(`marketglass-${server}-`) && file.endsWith(ending))
    .map((file) => join(release, file));

beforeAll(() => void run(ROOT, 'npm', 'run', 'pack', '--', release));
afterAll(() => rmSync(release, { recursive: true }));

describe.each(SERVERS)('%s', (server) => {
  test('installs alone from its tarball, with its notices', async () => {
    await expectInstallsAlone(server, packed(server, '.tgz')[0]);
  });

  test.skipIf(needsSandbox(server))(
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
    for (const tool of ['exchanges_get_portfolio', 'analyze_backtest_orders', 'backtest', 'run_strategy']) {
      expect(printed).toContain(`${tool} (simulated data) ==\n\ndemo: true`);
    }
  });
});

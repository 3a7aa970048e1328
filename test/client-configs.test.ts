import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { connectByStdio } from '@marketglass/testing/clients';
import { runCommand } from '@marketglass/testing/programs';
import { scratchFolder } from '@marketglass/testing/scratch';
import { programOf, ROOT, SERVERS } from '@marketglass/testing/servers';
import { parse as parseToml } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { parse as parseYaml } from 'yaml';

const ENTRY_IN = {
  'config --client claude-desktop': (text) => JSON.parse(text).mcpServers.btse,
  'config --client claude-code': (text) => JSON.parse(text).mcpServers.btse,
  'config --client cursor': (text) => JSON.parse(text).mcpServers.btse,
  'config --client vscode': (text) => JSON.parse(text).servers.btse,
  'config --client codex': (text) => parseToml(text).mcp_servers.btse,
  'policy --format codex': (text) => parseToml(text).mcp_servers.btse,
  'policy --format agentgateway': (text) =>
    parseYaml(text).binds[0].listeners[0].routes[0].backends[0].mcp.targets[0].stdio,
};
const SHELL = {
  BTSE_API_KEY: 'hidden-key',
  BTSE_API_SECRET: 'hidden-secret',
  MARKETGLASS_REDIS_URL: 'redis://:hidden-password@127.0.0.1:1',
};
const NAMES = Object.keys(SHELL);
const NETWORK = [
  'https_proxy',
  'HTTPS_PROXY',
  'http_proxy',
  'HTTP_PROXY',
  'no_proxy',
  'NO_PROXY',
  'NODE_EXTRA_CA_CERTS',
];
const envOf = (textFor) => ({ env: Object.fromEntries(NAMES.map((name) => [name, textFor(name)])) });

test.each(Object.keys(ENTRY_IN))('%s carries every flag over', (words) => {
  const folder = realpathSync(scratchFolder({ 'policy.json': '{"version": "1", "default": "allow"}' }));
  const flags = (inFolder) => [
    ...[
      '--demo',
      '--max-risk',
      'read',
      '--prefix-tools',
      '--policy',
      inFolder('policy.json'),
      '--audit-log',
      inFolder('calls.log'),
    ],
    ...['--max-calls', '7', '--allow-dir', inFolder('.')],
  ];
  const { stdout } = runCommand('btse', [...words.split(' '), ...flags((name) => name)], {}, folder);
  const { command, cmd, args } = ENTRY_IN[words](stdout);
  expect([command ?? cmd, ...args]).toEqual([
    process.execPath,
    programOf('btse'),
    ...flags((name) => join(folder, name)),
  ]);
  expect(existsSync(join(folder, 'calls.log'))).toBe(false);
});

test('the printed command starts a server that writes the audit log', async () => {
  const file = join(scratchFolder({}), 'calls.log');
  const { stdout } = runCommand('btse', ['config', '--client', 'Claude Code', '--demo', '--audit-log', file]);
  const client = await connectByStdio(JSON.parse(stdout).mcpServers.btse.args);
  onTestFinished(() => client.close());
  await client.callTool({ name: 'btse_get_open_orders', arguments: {} });
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({ tool: 'btse_get_open_orders', outcome: 'ok' });
});

test.each([
  ['config --client claude-desktop', envOf(() => '')],
  ['config --client claude-code', envOf((name) => `\${${name}:-}`)],
  ['config --client cursor', envOf((name) => `\${env:${name}}`)],
  ['config --client vscode', envOf((name) => `\${input:${name}}`)],
  ['config --client codex', { env_vars: [...NAMES, ...NETWORK] }],
])("%s names each secret in the client's own way, and prints none", (words, expected) => {
  const { stdout, stderr } = runCommand('btse', words.split(' '), SHELL);
  const { env, env_vars } = ENTRY_IN[words](stdout);
  expect({ env, env_vars }).toEqual(expected);
  expect(stdout + stderr).not.toContain('hidden');
});

test.each(['agentgateway', 'docker'])('policy --format %s prints no secret', (format) => {
  const { status, stdout, stderr } = runCommand('btse', ['policy', '--format', format], SHELL);
  expect([status, stdout + stderr]).toEqual([0, expect.not.stringContaining('hidden')]);
});

test('VS Code asks for a key as a password, and for a key that is kept in a file as a path', () => {
  const { stdout } = runCommand('btse', ['config', '--client', 'vscode'], { BTSE_API_SECRET_FILE: 'secret.txt' });
  expect(JSON.parse(stdout).inputs).toMatchObject([
    { type: 'promptString', id: 'BTSE_API_KEY', password: true },
    { type: 'promptString', id: 'BTSE_API_SECRET_FILE', password: false },
  ]);
});

test.each([`\${NAME}`, `\${NAME:-}`, `\${env:NAME}`, `\${input:NAME}`, '<UNKNOWN>'])(
  'a key left as %s is a missing key',
  (form) => {
    const env = { ...envOf((name) => form.replace('NAME', name)).env, BTSE_API_BASE_URL: 'http://127.0.0.1:1' };
    const { stderr } = runCommand('btse', ['call', 'btse_get_open_orders'], env);
    expect(stderr).toMatch(/^not_configured: .*BTSE_API_KEY/);
  },
);

test('a guard left as a reference stops the server', () => {
  expect(runCommand('btse', ['tools'], { MARKETGLASS_MAX_RISK: `\${RISK}` })).toMatchObject({ status: 2, stdout: '' });
});

test.each(['config --client claude-code', 'policy --format agentgateway', 'policy --format docker'])(
  '%s refuses a path that its reader would take for a variable',
  (words) => {
    const name = `\${HOME}`;
    const folder = join(scratchFolder({ [`${name}/file`]: '' }), name);
    expect(runCommand('btse', [...words.split(' '), '--allow-dir', folder])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('would misread'),
    });
  },
);

test("Codex's config and policy are one and the same table, which waits as long as the longest tool", () => {
  const { stdout } = runCommand('bitget', ['config', '--client', 'codex']);
  expect(runCommand('bitget', ['policy', '--format', 'codex']).stdout).toBe(stdout);
  expect(parseToml(stdout).mcp_servers.bitget).toMatchObject({
    tool_timeout_sec: 905,
    tools: { backtest: { approval_mode: 'prompt' } },
  });
});

function configOfSeveral(...words) {
  const program = join(ROOT, 'bin/marketglass.js');
  return spawnSync(process.execPath, [program, 'config', ...words], { env: {}, encoding: 'utf8' });
}

test('config prints the servers that it is given, or all, with no name twice', () => {
  const tables = parseToml(configOfSeveral('--client', 'codex').stdout).mcp_servers;
  const names = Object.values(tables).flatMap((table) => table.enabled_tools);
  expect([Object.keys(tables), new Set(names).size]).toEqual([SERVERS, names.length]);

  const { inputs, servers } = JSON.parse(configOfSeveral('exchanges', '--client', 'vscode', 'btse').stdout);
  expect(Object.values(servers).map(({ args }) => args)).toEqual(
    ['exchanges', 'btse'].map((server) => [programOf(server), '--prefix-tools']),
  );
  expect(inputs.filter(({ id }) => id === 'BTSE_API_KEY')).toHaveLength(1);
});

test('config refuses a server that is not there', () => {
  const outcome = configOfSeveral('btse', 'bitgit', '--client', 'cursor');
  expect(outcome).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('No server "bitgit"') });
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { freePort } from '@marketglass/testing/loopback';
import { httpSession } from '@marketglass/testing/programs';
import { loadDefinition, programOf, ROOT, SERVERS } from '@marketglass/testing/servers';
import { expect, onTestFinished, test, vi } from 'vitest';

test.each(SERVERS)('%s works through mcp-proxy with its risk classes and error codes intact', async (server) => {
  const port = await freePort();
  const flags = ['--host', '127.0.0.1', '--port', `${port}`, '--server', 'stream'];
  const upstream = [process.execPath, programOf(server), '--demo'];
  const proxy = spawn(join(ROOT, 'node_modules/.bin/mcp-proxy'), [...flags, '--', ...upstream], { stdio: 'ignore' });
  const exited = once(proxy, 'exit');
  onTestFinished(async () => {
    proxy.kill();
    await exited;
  });
  const { client, call, failure } = await vi.waitFor(() => httpSession(`http://127.0.0.1:${port}/mcp`), 30_000);

  const { tools } = await loadDefinition(server);
  expect((await client.listTools()).tools).toMatchObject(
    tools.map(({ name, risk }) => ({
      name,
      _meta: { 'dev.marketglass/risk': risk },
      annotations: { readOnlyHint: risk === 'read' },
    })),
  );
  const [{ name, example }] = tools;
  expect(await call(name, example)).toMatchObject({ demo: true });
  expect((await failure(name, { ...example, no_such_argument: 1 })).code).toBe('invalid_input');
});

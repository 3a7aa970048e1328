import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text as textOf } from 'node:stream/consumers';
import { listen } from '@marketglass/testing/loopback';
import { programOf } from '@marketglass/testing/servers';
import { expect, onTestFinished, test } from 'vitest';

const KEYS = { BTSE_API_KEY: 'test-key', BTSE_API_SECRET: 'test-secret' };
const ORDERS = { method: 'tools/call', params: { name: 'btse_get_open_orders', arguments: { market: 'spot' } } };

function start(env = {}, flags = []) {
  const child = spawn(process.execPath, [programOf('btse'), '--data-dir', 'off', ...flags], { env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const send = (id, request) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...request })}\n`);
  return { child, send, exited: once(child, 'exit') };
}

/** A server with one call that waits on the venue. */
async function withCallInFlight() {
  const { origin, server: venue } = await listen(() => {});
  const server = start({ ...KEYS, BTSE_API_BASE_URL: origin });
  server.send(1, ORDERS);
  const [, response] = await once(venue, 'request');
  const outputs = Promise.all([textOf(server.child.stdout).then(JSON.parse), textOf(server.child.stderr)]);
  return { ...server, response, outputs };
}

test('a call in flight at the end of the input gets its answer', async () => {
  const { child, response, outputs, exited } = await withCallInFlight();
  await once(child.stdin.end(), 'close');
  response.end('[]');
  expect(await outputs).toMatchObject([{ id: 1, result: { structuredContent: { total: 0, complete: true } } }, '']);
  expect(await exited).toEqual([0, null]);
});

test('a call in flight at SIGTERM gets a coded error', async () => {
  const { child, outputs, exited } = await withCallInFlight();
  child.kill('SIGTERM');
  const _meta = { 'dev.marketglass/error': { code: 'not_ready', retryable: true } };
  expect(await outputs).toMatchObject([{ id: 1, result: { isError: true, _meta } }, '']);
  expect(await exited).toEqual([0, null]);
});

test('SIGTERM ends a server whose client has stopped reading', async () => {
  const { origin, server: venue } = await listen(() => {});
  const { child, send, exited } = start({ ...KEYS, BTSE_API_BASE_URL: origin });
  for (let id = 1; id <= 30; id++) send(id, { method: 'tools/list' });
  // Once this call reaches the venue, the lists have filled the pipe.
  send(31, ORDERS);
  await once(venue, 'request');
  child.kill('SIGTERM');
  expect(await exited).toEqual([0, null]);
});

test('a server whose stderr is closed serves on', async () => {
  const { child, send, exited } = start({}, ['--audit-log', 'stderr']);
  child.stderr.destroy();
  child.stdin.write('{"not": "a message, which the server logs"}\n');
  for (const id of [1, 2]) {
    send(id, ORDERS);
    expect(JSON.parse(await once(child.stdout, 'data'))).toMatchObject({ id });
  }
  child.stdin.end();
  expect(await exited).toEqual([0, null]);
});

import { execFile } from 'node:child_process';
import { listen } from '@marketglass/testing/loopback';
import { programOf } from '@marketglass/testing/servers';
import { expect, test } from 'vitest';

/** Gives what the call printed on stderr. It cannot block, since this process plays the proxy. */
function call(baseUrl, variables) {
  const keys = { BTSE_API_KEY: 'test-key', BTSE_API_SECRET: 'test-secret', BTSE_API_BASE_URL: baseUrl };
  const words = [programOf('btse'), 'call', 'btse_get_open_orders', '{"market":"spot"}', '--data-dir', 'off'];
  const env = { ...keys, ...variables };
  return new Promise((resolve) =>
    execFile(process.execPath, words, { env }, (_error, _out, stderr) => resolve(stderr)),
  );
}

async function proxyAnswering(status) {
  const { origin, server } = await listen(() => {});
  const tunnels = [];
  server.on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.end(`HTTP/1.1 ${status} No\r\n\r\n`);
  });
  return { origin, tunnels };
}

test('loopback goes direct, whatever the proxy', async () => {
  const venue = await listen((_, response) => response.end('[]'));
  const proxy = await proxyAnswering(502);
  expect(await call(venue.origin, { HTTP_PROXY: proxy.origin, HTTPS_PROXY: 'not a URL' })).toBe('');
  expect(proxy.tunnels).toEqual([]);
});

test("a proxy's refusal names the variable and the status, and is not tried again", async () => {
  const { origin, tunnels } = await proxyAnswering(407);
  const bareAddress = origin.replace('http://', 'ann:hunter22@');
  const stderr = await call('https://venue.invalid', { HTTP_PROXY: bareAddress });
  expect(stderr).toMatch(/^not_configured: .*The proxy in HTTP_PROXY answered HTTP 407 when asked for venue.invalid/);
  expect([tunnels, stderr]).toEqual([['venue.invalid:443'], expect.not.stringContaining('hunter22')]);
});

test('a proxy that is no address is named, and not quoted', async () => {
  const stderr = await call('https://venue.invalid', { https_proxy: 'http://ann:hunter22@not a host' });
  expect(stderr).toMatch(/^not_configured: .*https_proxy is not a proxy's address/);
  expect(stderr).not.toContain('hunter22');
});

test('a host in NO_PROXY goes direct', async () => {
  const proxy = await proxyAnswering(502);
  const { origin, server } = await listen(() => {});
  let connections = 0;
  server.on('connection', () => connections++);
  // This spelling reaches the listener above, but is not taken for loopback.
  const stderr = await call(`https://0.0.0.0:${new URL(origin).port}`, {
    HTTPS_PROXY: proxy.origin,
    NO_PROXY: '0.0.0.0',
  });
  expect([proxy.tunnels, connections > 0]).toEqual([[], true]);
  expect(stderr).toMatch(/Check the network and the proxy in HTTPS_PROXY/);
});

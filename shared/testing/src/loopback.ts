import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** An HTTP server on a free loopback port, closed after the test. */
export async function listen(handle: RequestListener) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { server, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** Finds an unused port, for a program that cannot pick one itself. */
export async function freePort(): Promise<number> {
  const { server, origin } = await listen(() => {});
  await once(server.close(), 'close');
  return Number(new URL(origin).port);
}

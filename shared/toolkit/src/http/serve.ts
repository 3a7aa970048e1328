import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '@marketglass/core/errors';
import type { App } from '../app.ts';
import { log } from '../log.ts';
import { collectMetrics } from '../observe/metrics.ts';
import { drain, nextSignal } from '../shutdown.ts';
import { createAccess, urlHost } from './access.ts';
import { applyCors } from './cors.ts';
import { createMcpEndpoint } from './mcp-endpoint.ts';
import { favourSmallMemory } from './memory.ts';
import { HttpRefusal, sendJson } from './refusal.ts';

const METADATA_PATH = /^\/\.well-known\/oauth-protected-resource(\/|$)/;
const MAX_CONNECTIONS = 2048;

/** Serves until `stopped` resolves, and then waits for the open requests to be answered. A second signal cuts that short. */
export async function serveOnHttp(app: App, port: number, stopped: Promise<void>): Promise<void> {
  favourSmallMemory();
  const access = await createAccess(app.options);
  const mcp = createMcpEndpoint(app, access.jwt);
  const metrics = collectMetrics(app);
  const openRequests = new Set<Promise<unknown>>();

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = (request.url ?? '').split('?');
    if (!listener.listening) throw new HttpRefusal(503, 'The server is stopping.', { connection: 'close' });
    // Health probes send any Host header, so this comes before the host check. It reveals nothing.
    if (path === '/healthz') return sendJson(response, 200, { status: 'ok' });
    access.checkAddressing(request);
    // A preflight carries no token.
    if (applyCors(request, response, access.pageHosts)) return;
    if (access.jwt && METADATA_PATH.test(path)) return sendJson(response, 200, access.jwt.metadata);
    if (path !== '/mcp' && path !== '/metrics') throw new HttpRefusal(404, 'MCP is served at /mcp.');
    const caller = await access.identify(request);
    if (path === '/mcp') return mcp.serve(request, response, caller);
    response.setHeader('content-type', metrics.contentType).end(await metrics.metrics());
  }

  const listener = createServer({ requestTimeout: 60_000, keepAliveTimeout: 65_000 }, (request, response) => {
    const closed: Promise<boolean> = new Promise((resolve) => response.once('close', resolve)).then(() =>
      openRequests.delete(closed),
    );
    // A subscription never ends by itself, so stopping does not wait for one.
    if (request.headers['mcp-method'] !== 'subscriptions/listen') openRequests.add(closed);
    route(request, response).catch((error: unknown) => {
      if (error instanceof HttpRefusal) return error.sendTo(response);
      log(`An HTTP request failed: ${messageOf(error)}`);
      response.destroy();
    });
  });
  listener.maxConnections = MAX_CONNECTIONS;
  await once(listener.listen(port, app.options.host), 'listening');
  const address = `${urlHost(app.options.host)}:${(listener.address() as AddressInfo).port}`;
  log(`${app.manifest.title} is listening on http://${address}/mcp`);

  await stopped;
  listener.close();
  await drain(app, () => Promise.all(openRequests), nextSignal());
  await mcp.close();
  listener.closeAllConnections();
}

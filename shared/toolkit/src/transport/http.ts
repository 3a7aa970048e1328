import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { CodedError } from '@marketglass/core/errors';
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import type { App } from '../app.ts';
import { log } from '../log.ts';
import { LOCAL_CALLER } from '../policy/enforcer.ts';
import { createMcpServer, MAX_MESSAGE_BYTES } from './mcp-server.ts';

const LOOPBACK_HOSTS = ['127.0.0.1', 'localhost', '::1'];

/** Resolves once `stopped` has and the listener is closed. */
export async function serveOnHttp(app: App, port: number, stopped: Promise<void>): Promise<void> {
  const { host } = app.options;
  if (!LOOPBACK_HOSTS.includes(host)) throw new CodedError('not_configured', `--host ${host} is not loopback.`);
  const limit = { maxRequestBodySize: MAX_MESSAGE_BYTES };
  const handler = createMcpHandler(() => createMcpServer(app, LOCAL_CALLER), limit);
  const serveMcp = toNodeHandler(handler, limit);
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  const listener = createServer((request, response) => {
    if (!guards.every((passes) => passes(request, response))) return;
    const [path] = (request.url ?? '').split('?');
    if (path === '/mcp') void serveMcp(request, response);
    else if (path === '/healthz')
      response.writeHead(200, { 'content-type': 'application/json' }).end('{"status":"ok"}');
    else response.writeHead(404).end('MCP is served at /mcp.\n');
  });
  await once(listener.listen(port, host), 'listening');
  const address = `${host.includes(':') ? `[${host}]` : host}:${(listener.address() as AddressInfo).port}`;
  log(`${app.manifest.title} is listening on http://${address}/mcp`);
  await stopped;
  listener.close();
  await handler.close();
  listener.closeAllConnections();
}

import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { type AuthInfo, createMcpHandler, type McpHandlerRequestOptions } from '@modelcontextprotocol/server';
import type { App } from '../app.ts';
import type { Caller } from '../policy/enforcer.ts';
import { createMcpServer, MAX_MESSAGE_BYTES } from '../transport/mcp-server.ts';
import { refuseMismatchedHeaders } from './header-match.ts';

const PARSE_ERROR = { jsonrpc: '2.0', id: null, error: { code: -32700, message: 'The body is not JSON.' } };

/** The SDK passes only `AuthInfo` from a request to the server's factory, so we put the caller in it. */
const asAuthInfo = ({ name, maxRisk }: Caller): AuthInfo => ({ token: '', clientId: name, scopes: [maxRisk] });

function asCaller(auth: AuthInfo | undefined): Caller {
  if (!auth) throw new Error('a request reached MCP without a caller');
  return { name: auth.clientId, maxRisk: auth.scopes.includes('execute') ? 'execute' : 'read' };
}

export function createMcpEndpoint(app: App) {
  const limit = { maxRequestBodySize: MAX_MESSAGE_BYTES };
  const handler = createMcpHandler(({ authInfo }) => createMcpServer(app, asCaller(authInfo)), limit);
  async function checkedFetch(request: Request, options?: McpHandlerRequestOptions): Promise<Response> {
    if (request.method !== 'POST') return handler.fetch(request, options);
    const parsedBody: unknown = await request.json().catch(() => undefined);
    if (parsedBody === undefined) return Response.json(PARSE_ERROR, { status: 400 });
    return refuseMismatchedHeaders(parsedBody, request.headers) ?? handler.fetch(request, { ...options, parsedBody });
  }
  const serve = toNodeHandler({ fetch: checkedFetch }, limit);
  return {
    serve: (request: IncomingMessage, response: ServerResponse, caller: Caller) =>
      serve(Object.assign(request, { auth: asAuthInfo(caller) }), response),
    close: handler.close,
  };
}

import type { IncomingMessage, ServerResponse } from 'node:http';
import { isRecord } from '@marketglass/core/collections';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { type AuthInfo, createMcpHandler, type McpHandlerRequestOptions } from '@modelcontextprotocol/server';
import type { App } from '../app.ts';
import type { Caller } from '../policy/enforcer.ts';
import { createMcpServer, MAX_MESSAGE_BYTES } from '../transport/mcp-server.ts';
import { refuseMismatchedHeaders } from './header-match.ts';
import type { JwtAuthority } from './jwt.ts';
import { HttpRefusal, withCurrentErrorCode } from './refusal.ts';

const PARSE_ERROR = { jsonrpc: '2.0', error: { code: -32700, message: 'The body is not JSON.' } };

/** The SDK passes only `AuthInfo` from a request to the server's factory, so we put the caller in it. */
const asAuthInfo = ({ name, maxRisk }: Caller): AuthInfo => ({ token: '', clientId: name, scopes: [maxRisk] });

function asCaller(auth: AuthInfo | undefined): Caller {
  if (!auth) throw new Error('a request reached MCP without a caller');
  return { name: auth.clientId, maxRisk: auth.scopes.includes('execute') ? 'execute' : 'read' };
}

/** A call in the request that only a wider scope keeps this caller from. */
function callBeyondScope(app: App, body: unknown, caller: Caller) {
  if (caller.maxRisk === 'execute' || app.options.maxRisk !== 'execute') return undefined;
  const withWiderScope = app.visibleTools({ ...caller, maxRisk: 'execute' });
  for (const { method, params } of [body].flat().filter(isRecord)) {
    if (method !== 'tools/call' || !isRecord(params)) continue;
    const tool = withWiderScope.find(({ name }) => name === params.name);
    const args = isRecord(params.arguments) ? params.arguments : {};
    if (tool?.risk === 'execute' || (tool?.executeArgument && args[tool.executeArgument])) return { tool, args };
  }
  return undefined;
}

export function createMcpEndpoint(app: App, jwt: JwtAuthority | undefined) {
  const limit = { maxRequestBodySize: MAX_MESSAGE_BYTES };
  const handler = createMcpHandler(({ authInfo }) => createMcpServer(app, asCaller(authInfo)), limit);

  async function challengeForScope(body: unknown, caller: Caller, signal: AbortSignal): Promise<Response | undefined> {
    if (!jwt?.issued(caller)) return undefined;
    const call = callBeyondScope(app, body, caller);
    if (!call) return undefined;
    // The server refuses the call as well, which puts it in the audit log and the metrics.
    await app.callTool(call.tool, call.args, { caller, signal, reportProgress() {} });
    return jwt.insufficientScope('execute').toResponse();
  }

  async function answer(request: Request, options?: McpHandlerRequestOptions): Promise<Response> {
    if (request.method !== 'POST') return handler.fetch(request, options);
    const parsedBody: unknown = await request.json().catch(() => undefined);
    if (parsedBody === undefined) return Response.json(PARSE_ERROR, { status: 400 });
    return (
      refuseMismatchedHeaders(parsedBody, request.headers) ??
      (await challengeForScope(parsedBody, asCaller(options?.authInfo), request.signal)) ??
      handler.fetch(request, { ...options, parsedBody })
    );
  }

  const serve = toNodeHandler(
    { fetch: (request, options) => answer(request, options).then(withCurrentErrorCode) },
    limit,
  );
  return {
    serve(request: IncomingMessage, response: ServerResponse, caller: Caller) {
      if (Number(request.headers['content-length']) > MAX_MESSAGE_BYTES) {
        throw new HttpRefusal(413, `The request is over ${MAX_MESSAGE_BYTES / 2 ** 20} MiB.`, { connection: 'close' });
      }
      return serve(Object.assign(request, { auth: asAuthInfo(caller) }), response);
    },
    close: handler.close,
  };
}

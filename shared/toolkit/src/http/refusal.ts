import type { ServerResponse } from 'node:http';
import { ProtocolErrorCode } from '@modelcontextprotocol/server';

export function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/** A request turned away before it reaches a handler. */
export class HttpRefusal extends Error {
  readonly #status: number;
  readonly #headers: Record<string, string>;

  constructor(status: number, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.#status = status;
    this.#headers = headers;
  }

  sendTo(response: ServerResponse): void {
    sendJson(response, this.#status, this.#body(), this.#headers);
  }

  toResponse(): Response {
    return Response.json(this.#body(), { status: this.#status, headers: this.#headers });
  }

  /** MCP allows no null id, and no code from -32000 to -32019. */
  #body() {
    const code = this.#status < 500 ? ProtocolErrorCode.InvalidRequest : ProtocolErrorCode.InternalError;
    return { jsonrpc: '2.0', error: { code, message: this.message } };
  }
}

const LEGACY_CODE = -32000;

/** The SDK still refuses a wrong method or content type with a code that MCP has retired. */
export async function withCurrentErrorCode(response: Response): Promise<Response> {
  if (response.ok) return response;
  const { error } = (await response
    .clone()
    .json()
    .catch(() => ({}))) as { error?: { code: number; message: string } };
  if (error?.code !== LEGACY_CODE) return response;
  const allow = response.headers.get('allow');
  return new HttpRefusal(response.status, error.message, allow ? { allow } : {}).toResponse();
}

import type { ServerResponse } from 'node:http';

export function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/** A request turned away before it reaches MCP. */
export class HttpRefusal extends Error {
  readonly #status: number;
  readonly #headers: Record<string, string>;

  constructor(status: number, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.#status = status;
    this.#headers = headers;
  }

  sendTo(response: ServerResponse): void {
    const body = { jsonrpc: '2.0', id: null, error: { code: -32000, message: this.message } };
    sendJson(response, this.#status, body, this.#headers);
  }
}

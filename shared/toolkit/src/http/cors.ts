import type { IncomingMessage, ServerResponse } from 'node:http';

const PREFLIGHT_LIFE_SECONDS = 600;

/** Lets a page on one of the named hosts read the answers. Gives true if the request was a preflight, which it answers. */
export function applyCors({ method, headers }: IncomingMessage, response: ServerResponse, hosts: string[]): boolean {
  response.setHeader('vary', 'Origin');
  const { origin = '' } = headers;
  if (!hosts.includes(URL.parse(origin)?.hostname ?? '')) return false;
  response.setHeader('access-control-allow-origin', origin);
  response.setHeader('access-control-expose-headers', 'WWW-Authenticate, Retry-After, MCP-Protocol-Version');
  if (method !== 'OPTIONS') return false;
  response.writeHead(204, {
    'access-control-allow-methods': 'GET, POST, DELETE',
    // A call may have headers that are named after its arguments, so no fixed list would do.
    'access-control-allow-headers': headers['access-control-request-headers'] ?? '',
    'access-control-max-age': String(PREFLIGHT_LIFE_SECONDS),
  });
  response.end();
  return true;
}

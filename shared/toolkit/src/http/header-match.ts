import { isRecord } from '@marketglass/core/collections';

const HEADER_MISMATCH = -32020;

/** A name that is not plain ASCII travels as `=?base64?...?=`. */
function decoded(header: string): string {
  return header.replace(/^=\?base64\?(.*)\?=$/, (_, base64: string) => Buffer.from(base64, 'base64').toString());
}

function mismatchIn(message: Record<string, unknown>, headers: Headers): string | undefined {
  const method = headers.get('mcp-method');
  if (method !== null && method !== message.method) return 'Mcp-Method';
  const name = headers.get('mcp-name');
  const params = isRecord(message.params) ? message.params : {};
  const named = message.method === 'resources/read' ? params.uri : params.name;
  return name !== null && named !== undefined && decoded(name) !== named ? 'Mcp-Name' : undefined;
}

/**
 * A gateway may decide from the headers alone, so they must tell the truth about the body.
 * The SDK checks this only for 2026 requests, and lets older ones come in batches.
 */
export function refuseMismatchedHeaders(body: unknown, headers: Headers): Response | undefined {
  for (const message of [body].flat().filter(isRecord)) {
    const header = mismatchIn(message, headers);
    if (!header) continue;
    const error = { code: HEADER_MISMATCH, message: `The ${header} header does not match the body.` };
    return Response.json({ jsonrpc: '2.0', id: message.id ?? null, error }, { status: 400 });
  }
  return undefined;
}

import type { IncomingMessage } from 'node:http';
import { pipeline } from 'node:stream';
import { lazy } from './lazy.ts';
import { isLoopback, proxyOptionsFor, proxyRefusal, proxyVariableFor } from './proxy.ts';

export function isEncryptedOrLocal(url: URL, scheme: 'http' | 'ws'): boolean {
  return url.protocol === `${scheme}s:` || (url.protocol === `${scheme}:` && isLoopback(url));
}

export async function fetchOverNetwork(url: URL, init: RequestInit): Promise<Response> {
  // undici's own types and those bundled with @types/node describe the same dispatcher but do not match.
  const options = { ...init, ...(await proxyOptionsFor(url)) } as unknown as RequestInit;
  return fetch(url, options).catch((error: unknown) => {
    throw proxyRefusal(url, error) ?? error;
  });
}

export interface OutgoingRequest {
  method: string;
  headers?: Record<string, string> | undefined;
  body?: string | undefined;
  signal: AbortSignal;
}

/** The part of a `Response` that the gate reads. */
export interface IncomingReply {
  status: number;
  headers: Headers;
  body: AsyncIterable<Uint8Array> | null;
}

/** Some venues refuse a request that lacks these, which `fetch` would send. */
const DEFAULT_HEADERS = { accept: '*/*', 'accept-encoding': 'gzip, deflate', 'user-agent': 'node' };

const loadHttp = lazy(() => import('node:http'));
const loadHttps = lazy(() => import('node:https'));
const loadZlib = lazy(() => import('node:zlib'));

async function decodedBody(message: IncomingMessage): Promise<AsyncIterable<Uint8Array>> {
  if (!/^(gzip|deflate)$/i.test(message.headers['content-encoding'] ?? '')) return message;
  const { createUnzip } = await loadZlib();
  // A failure of either stream reaches whoever reads the last one.
  return pipeline(message, createUnzip(), () => {});
}

/**
 * Sends one request, and never follows a redirect. Unless a proxy is set it uses Node's own HTTP client, which takes
 * much less time and memory than `fetch`: that compiles a parser in WebAssembly and reads through web streams.
 */
export async function sendOverNetwork(url: URL, outgoing: OutgoingRequest): Promise<IncomingReply> {
  if (proxyVariableFor(url)) {
    return fetchOverNetwork(url, { ...outgoing, redirect: 'manual' });
  }
  const { method, body, signal } = outgoing;
  const { request } = await (url.protocol === 'https:' ? loadHttps() : loadHttp());
  const message = await new Promise<IncomingMessage>((resolve, reject) => {
    const headers = { ...DEFAULT_HEADERS, ...outgoing.headers };
    request(url, { method, headers, signal }, resolve).on('error', reject).end(body);
  });
  const headers = new Headers(Object.entries(message.headers).map(([name, value]) => [name, String(value)]));
  return { status: message.statusCode ?? 0, headers, body: await decodedBody(message) };
}

import type { Dispatcher } from 'undici';

const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export function isEncryptedOrLocal({ protocol, hostname }: URL, scheme: 'http' | 'ws'): boolean {
  return protocol === `${scheme}s:` || (protocol === `${scheme}:` && LOOPBACK_HOST.test(hostname));
}

let dispatcher: Promise<Dispatcher> | undefined;

/** One connection pool for the process, which follows HTTP_PROXY, HTTPS_PROXY and NO_PROXY. */
export function proxyAwareDispatcher(): Promise<Dispatcher> {
  dispatcher ??= import('undici').then(({ EnvHttpProxyAgent }) => new EnvHttpProxyAgent());
  return dispatcher;
}

export async function fetchOverNetwork(url: URL, init: RequestInit): Promise<Response> {
  // undici's own types and those bundled with @types/node describe the same dispatcher but do not match.
  return fetch(url, { ...init, dispatcher: await proxyAwareDispatcher() } as unknown as RequestInit);
}

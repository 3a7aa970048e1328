import type { Dispatcher } from 'undici';
import { CodedError, messageOf } from './errors.ts';

const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** In order of precedence. Whatever leaves this machine is encrypted, so one proxy serves it all. */
export const PROXY_VARIABLES = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'];

export const isLoopback = ({ hostname }: URL) => LOOPBACK_HOST.test(hostname);

/** The variable that names a proxy for this address, unless NO_PROXY exempts it. A proxy cannot reach our loopback. */
export function proxyVariableFor(url: URL): string | undefined {
  return isLoopback(url) ? undefined : PROXY_VARIABLES.find((name) => process.env[name]?.trim());
}

async function openDispatcher(variable: string): Promise<Dispatcher> {
  const address = process.env[variable]?.trim() ?? '';
  // Like curl, we take a bare host and port.
  const proxy = URL.parse(address.includes('://') ? address : `http://${address}`);
  if (!proxy || !/^(https?|socks5?):$/.test(proxy.protocol)) {
    // The address is not quoted, since it may hold a password.
    throw new CodedError('not_configured', `${variable} is not a proxy's address. Write it like http://proxy:8080.`);
  }
  const { EnvHttpProxyAgent } = await import('undici');
  return new EnvHttpProxyAgent({ httpProxy: proxy.href, httpsProxy: proxy.href });
}

let dispatcher: Promise<Dispatcher> | undefined;

/** One connection pool for all that may go through the proxy. There is none for an address that goes direct. */
export async function proxyOptionsFor(url: URL): Promise<{ dispatcher?: Dispatcher }> {
  const variable = proxyVariableFor(url);
  if (!variable) return {};
  dispatcher ??= openDispatcher(variable);
  return { dispatcher: await dispatcher };
}

/** `fetch` wraps the reason for a failure in errors that say nothing, such as "Request was cancelled." */
export function rootCauseOf(error: unknown): string {
  return error instanceof Error && error.cause ? rootCauseOf(error.cause) : messageOf(error);
}

/** The error for a tunnel that the proxy would not open, if that is why a request failed. */
export function proxyRefusal(url: URL, error: unknown): CodedError | undefined {
  const status = Number(/^Proxy response \((\d+)\)/.exec(rootCauseOf(error))?.[1]);
  if (!status) return undefined;
  const variable = proxyVariableFor(url);
  const problem = `The proxy in ${variable} answered HTTP ${status} when asked for ${url.host}.`;
  if (status >= 500 || status === 429) return new CodedError('venue_unavailable', `${problem} Try again shortly.`);
  const advice =
    status === 407
      ? `Check the user name and password in ${variable}.`
      : 'Have the proxy allow that host, or name it in NO_PROXY.';
  return new CodedError('not_configured', `${problem} ${advice}`);
}

import type { IncomingMessage } from 'node:http';
import { hostname, networkInterfaces } from 'node:os';
import { CodedError } from '@marketglass/core/errors';
import { localhostAllowedHostnames, validateHostHeader, validateOriginHeader } from '@modelcontextprotocol/server';
import type { Options } from '../cli/options.ts';
import { type Caller, LOCAL_CALLER } from '../policy/enforcer.ts';
import type { JwtAuthority } from './jwt.ts';
import { HttpRefusal } from './refusal.ts';
import { namedTokens } from './tokens.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/;

/** An address as it is written in a URL. */
export const urlHost = (host: string) => (host.includes(':') ? `[${host}]` : host);

/** From a bare name, a name with a port, or a whole URL. */
function hostnameOf(text: string): string {
  const name = URL.parse(text.includes('//') ? text : `http://${text}`)?.hostname;
  if (name) return name;
  throw new CodedError('not_configured', `"${text}" is not a host name.`);
}

function ownNames(): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap((entries = []) =>
    entries.map(({ address }) => urlHost(address)),
  );
  return [hostname().toLowerCase(), ...addresses];
}

/** Who may speak to the server over HTTP, and by what name. */
class Access {
  readonly jwt: JwtAuthority | undefined;
  /** The hosts that --allow-origin names. */
  readonly pageHosts: string[];
  readonly #findNamed: ReturnType<typeof namedTokens> | undefined;
  readonly #hosts: string[];
  readonly #origins: string[];

  constructor({ host, tokens, allowHosts, allowOrigins }: Options, jwt: JwtAuthority | undefined) {
    const isLoopback = LOOPBACK.test(host);
    if (!isLoopback && tokens === undefined && !jwt) {
      const advice = 'Set MARKETGLASS_TOKENS to NAME:read:TOKEN, or give --jwt-issuer and --jwt-audience.';
      throw new CodedError('not_configured', `--host ${host} is open to a network, so callers need a token. ${advice}`);
    }
    this.jwt = jwt;
    // An empty file of tokens must not open the server to all.
    this.#findNamed = tokens === undefined || (tokens === '' && jwt) ? undefined : namedTokens(tokens);
    const named = [urlHost(host), ...allowHosts, ...(jwt ? [jwt.resource.href] : [])].map(hostnameOf);
    this.#hosts = [...localhostAllowedHostnames(), ...named, ...(isLoopback ? [] : ownNames())];
    this.pageHosts = allowOrigins.map(hostnameOf);
    this.#origins = [...localhostAllowedHostnames(), ...this.pageHosts];
  }

  /** Stops web pages from reaching the server, by DNS rebinding or directly. */
  checkAddressing({ headers }: IncomingMessage): void {
    const host = validateHostHeader(headers.host, this.#hosts);
    if (!host.ok) throw new HttpRefusal(403, `${host.message}. The server's operator can add it with --allow-host.`);
    const origin = validateOriginHeader(headers.origin, this.#origins);
    if (!origin.ok)
      throw new HttpRefusal(403, `${origin.message}. The server's operator can add it with --allow-origin.`);
  }

  async identify({ headers }: IncomingMessage): Promise<Caller> {
    if (!this.#findNamed && !this.jwt) return LOCAL_CALLER;
    const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
    const caller = token && (this.#findNamed?.(token) ?? (await this.jwt?.callerOf(token)));
    if (caller) return caller;
    const challenge = ['Bearer realm="marketglass"'];
    if (token) challenge.push('error="invalid_token"');
    if (this.jwt) challenge.push(this.jwt.challengeFor('read'));
    const message = token ? 'The token is not valid.' : 'Send a token as "Authorization: Bearer TOKEN".';
    throw new HttpRefusal(401, message, { 'www-authenticate': challenge.join(', ') });
  }
}

export async function createAccess(options: Options): Promise<Access> {
  return new Access(options, options.jwt && new (await import('./jwt.ts')).JwtAuthority(options.jwt));
}

import { CodedError } from '@marketglass/core/errors';
import { fetchOverNetwork, isEncryptedOrLocal } from '@marketglass/core/network';
import { quote } from '@marketglass/core/secrets';
import { createRemoteJWKSet, customFetch } from 'jose';
import { z } from 'zod';
import type { JwtOptions } from '../cli/options.ts';

const TIMEOUT_MS = 10_000;

const issuerMetadata = z.object({ issuer: z.string(), jwks_uri: z.string() });

export function safeUrl(name: string, text: string): URL {
  const url = URL.parse(text);
  if (url && isEncryptedOrLocal(url, 'http')) return url;
  throw new CodedError('not_configured', `${name} must be an https URL (or http on loopback), not ${quote(text)}.`);
}

/** Where RFC 8414 and OpenID Connect put an issuer's metadata, in the order in which MCP's clients look. */
function metadataUrls({ origin, pathname }: URL): Set<string> {
  const path = pathname.replace(/\/$/, '');
  return new Set([
    `${origin}/.well-known/oauth-authorization-server${path}`,
    `${origin}/.well-known/openid-configuration${path}`,
    `${origin}${path}/.well-known/openid-configuration`,
  ]);
}

async function discoverKeysUrl(issuer: string, init: RequestInit): Promise<URL> {
  for (const url of metadataUrls(new URL(issuer))) {
    const response = await fetchOverNetwork(new URL(url), init);
    const { data } = issuerMetadata.safeParse(await response.json().catch(() => undefined));
    if (!response.ok || !data) continue;
    // Both standards forbid the use of metadata that names another issuer.
    if (data.issuer !== issuer) throw new Error(`${url} is for the issuer ${quote(data.issuer)}. Check --jwt-issuer`);
    return safeUrl(`The jwks_uri in ${url}`, data.jwks_uri);
  }
  return new URL(`${issuer.replace(/\/$/, '')}/.well-known/jwks.json`);
}

/** The issuer's keys. Unless their address is given, it is looked up again at each refresh, so that no outage lasts. */
export function issuerKeys({ issuer, jwksUrl }: JwtOptions) {
  const given = jwksUrl === undefined ? undefined : safeUrl('--jwks-url', jwksUrl);
  return createRemoteJWKSet(given ?? safeUrl('--jwt-issuer', issuer), {
    timeoutDuration: TIMEOUT_MS,
    async [customFetch](_url, init) {
      const url = given ?? (await discoverKeysUrl(issuer, init));
      const response = await fetchOverNetwork(url, init);
      if (response.ok) return response;
      await response.body?.cancel();
      throw new Error(`${url} answered HTTP ${response.status}`);
    },
  });
}

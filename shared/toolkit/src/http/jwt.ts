import { CodedError } from '@marketglass/core/errors';
import { fetchOverNetwork, isEncryptedOrLocal } from '@marketglass/core/network';
import { createRemoteJWKSet, customFetch, errors, type JWTPayload, jwtVerify } from 'jose';
import type { JwtOptions } from '../cli/options.ts';
import type { Caller } from '../policy/enforcer.ts';
import { RISKS } from '../risk.ts';
import { HttpRefusal } from './refusal.ts';

const scopeOf = (risk: string) => `marketglass:${risk}`;

const METADATA_PATH = '/.well-known/oauth-protected-resource';

/** Failures that lie with the issuer's key set and not with the token. */
const ISSUER_FAULTS = ['ERR_JOSE_GENERIC', 'ERR_JWKS_TIMEOUT', 'ERR_JWKS_INVALID'];

function safeUrl(flag: string, text: string): URL {
  const url = URL.parse(text);
  if (url && isEncryptedOrLocal(url, 'http')) return url;
  throw new CodedError('not_configured', `${flag} must be an https URL (or http on loopback), not "${text}".`);
}

/** Issuers send `scope` as one string, or `scp` as a string or a list. */
function scopesOf({ scope, scp }: JWTPayload): string[] {
  return [scope, scp].flat().flatMap((value) => (typeof value === 'string' ? value.split(' ') : []));
}

export class JwtAuthority {
  readonly resource: URL;
  readonly #options: JwtOptions;
  readonly #keys: ReturnType<typeof createRemoteJWKSet>;

  constructor(options: JwtOptions) {
    this.resource = safeUrl('--jwt-audience', options.audience);
    this.#options = options;
    this.#keys = createRemoteJWKSet(safeUrl('--jwks-url', options.jwksUrl), {
      [customFetch]: (url, init) => fetchOverNetwork(new URL(url), init),
    });
  }

  /** The protected-resource metadata of RFC 9728, by which a client finds the issuer. */
  get metadata() {
    return {
      resource: this.#options.audience,
      authorization_servers: [this.#options.issuer],
      scopes_supported: RISKS.map(scopeOf),
      bearer_methods_supported: ['header'],
    };
  }

  get metadataUrl(): string {
    return `${this.resource.origin}${METADATA_PATH}${this.resource.pathname.replace(/\/$/, '')}`;
  }

  /** Undefined for a token that is not valid. */
  async callerOf(token: string): Promise<Caller | undefined> {
    const claims = await this.#verify(token);
    if (!claims) return undefined;
    const maxRisk = RISKS.findLast((risk) => scopesOf(claims).includes(scopeOf(risk)));
    // The prefix cannot occur in a named token's name, so the two kinds of caller never share counters or runs.
    if (maxRisk) return { name: `jwt:${claims.sub}`, maxRisk };
    const challenge = `Bearer error="insufficient_scope", scope="${scopeOf('read')}", resource_metadata="${this.metadataUrl}"`;
    throw new HttpRefusal(403, `The token needs the scope ${RISKS.map(scopeOf).join(' or ')}.`, {
      'www-authenticate': challenge,
    });
  }

  async #verify(token: string): Promise<JWTPayload | undefined> {
    const { issuer, audience } = this.#options;
    try {
      const rules = { issuer, audience, requiredClaims: ['exp', 'sub'], clockTolerance: 5 };
      return (await jwtVerify(token, this.#keys, rules)).payload;
    } catch (error) {
      if (error instanceof errors.JOSEError && !ISSUER_FAULTS.includes(error.code)) return undefined;
      throw new HttpRefusal(503, "The issuer's keys cannot be fetched, so the token cannot be checked.", {
        'retry-after': '5',
      });
    }
  }
}

import { rootCauseOf } from '@marketglass/core/proxy';
import { MINUTE } from '@marketglass/core/time';
import { errors, type JWTPayload, jwtVerify } from 'jose';
import type { JwtOptions } from '../cli/options.ts';
import { log } from '../log.ts';
import type { Caller } from '../policy/enforcer.ts';
import { RISKS, type Risk } from '../risk.ts';
import { issuerKeys, safeUrl } from './issuer-keys.ts';
import { HttpRefusal } from './refusal.ts';

/** It cannot occur in a named token's name, so the two kinds of caller never share counters or runs. */
const CALLER_PREFIX = 'jwt:';

const scopeOf = (risk: string) => `marketglass:${risk}`;

const METADATA_PATH = '/.well-known/oauth-protected-resource';

/** Failures that lie with the issuer's key set and not with the token. */
const ISSUER_FAULTS = ['ERR_JOSE_GENERIC', 'ERR_JWKS_TIMEOUT', 'ERR_JWKS_INVALID'];

/** Issuers send `scope` as one string, or `scp` as a string or a list. */
function scopesOf({ scope, scp }: JWTPayload): string[] {
  return [scope, scp].flat().flatMap((value) => (typeof value === 'string' ? value.split(' ') : []));
}

export class JwtAuthority {
  readonly resource: URL;
  readonly #options: JwtOptions;
  readonly #keys: ReturnType<typeof issuerKeys>;
  #loggedAt = -Infinity;

  constructor(options: JwtOptions) {
    this.resource = safeUrl('--jwt-audience', options.audience);
    this.#options = options;
    this.#keys = issuerKeys(options);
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

  get #metadataUrl(): string {
    return `${this.resource.origin}${METADATA_PATH}${this.resource.pathname.replace(/\/$/, '')}`;
  }

  /** Undefined for a token that is not valid. */
  async callerOf(token: string): Promise<Caller | undefined> {
    const claims = await this.#verify(token);
    if (!claims) return undefined;
    const maxRisk = RISKS.findLast((risk) => scopesOf(claims).includes(scopeOf(risk)));
    if (maxRisk) return { name: `${CALLER_PREFIX}${claims.sub}`, maxRisk };
    throw this.insufficientScope('read');
  }

  /** Whether the caller could come back with a wider scope, as one with a named token cannot. */
  issued({ name }: Caller): boolean {
    return name.startsWith(CALLER_PREFIX);
  }

  /** The part of a challenge that tells a client which scope to ask for, and where. */
  challengeFor(risk: Risk): string {
    return `scope="${scopeOf(risk)}", resource_metadata="${this.#metadataUrl}"`;
  }

  insufficientScope(risk: Risk): HttpRefusal {
    return new HttpRefusal(403, `The token needs the scope ${scopeOf(risk)}.`, {
      'www-authenticate': `Bearer error="insufficient_scope", ${this.challengeFor(risk)}`,
    });
  }

  async #verify(token: string): Promise<JWTPayload | undefined> {
    const { issuer, audience } = this.#options;
    try {
      const rules = { issuer, audience, requiredClaims: ['exp', 'sub'], clockTolerance: 5 };
      return (await jwtVerify(token, this.#keys, rules)).payload;
    } catch (error) {
      if (error instanceof errors.JOSEError && !ISSUER_FAULTS.includes(error.code)) return undefined;
      this.#logOutage(error);
      throw new HttpRefusal(503, "The issuer's keys cannot be fetched, so the token cannot be checked.", {
        'retry-after': '5',
      });
    }
  }

  /** Once a minute at most, since anyone can send a token. */
  #logOutage(error: unknown): void {
    if (Date.now() - this.#loggedAt < MINUTE) return;
    this.#loggedAt = Date.now();
    log(`The keys of ${this.#options.issuer} cannot be fetched, so no JWT is accepted: ${rootCauseOf(error)}`);
  }
}

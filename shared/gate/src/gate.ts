import { currentScope } from '@marketglass/core/call-scope';
import { withDeadline } from '@marketglass/core/deadline';
import { CodedError } from '@marketglass/core/errors';
import { type IncomingReply, sendOverNetwork } from '@marketglass/core/network';
import { proxyVariableFor, rootCauseOf } from '@marketglass/core/proxy';
import { routeId } from '@marketglass/core/route';
import type { Runtime } from '@marketglass/core/runtime';
import { quote, redact } from '@marketglass/core/secrets';
import { type Endpoint, resolveBaseUrl, type VenueApi } from './api.ts';
import { giveWay } from './give-way.ts';
import { parseJson, type Reply } from './reply.ts';
import { bodyFields, obeysRule } from './request-body.ts';
import { isRead, isSignIn } from './reviewed-posts.ts';

export const MAX_REPLY_BYTES = 32e6;

export interface WireRequest {
  url: string;
  method: string;
  headers?: Record<string, string>;
  body?: string;
  /** Values made for this request alone, such as its signature, which are removed if the venue echoes them. */
  secrets?: string[];
}

/** It may hold colons and commas, as Bitfinex's paths do. */
const PLAIN_SEGMENT = /^[\w-][\w.:,-]*$/;

/** A segment with a `{name}` in it fits the text before the name, followed by any plain text. */
function fitsSegment(wanted: string, given: string): boolean {
  const nameAt = wanted.indexOf('{');
  if (nameAt < 0) return wanted === given;
  return given.startsWith(wanted.slice(0, nameAt)) && PLAIN_SEGMENT.test(given.slice(nameAt));
}

function matches(pattern: string, path: string): boolean {
  const wanted = pattern.split('/');
  const given = path.split('/');
  return wanted.length === given.length && given.every((segment, index) => fitsSegment(wanted[index] ?? '', segment));
}

const formEncode = (value: string) => new URLSearchParams({ '': value }).toString().slice(1);

/** A POST's input is all in its body, since some venues let the query override it. A GET has no body. */
function hasAllowedInput(request: WireRequest, { method, body: rule }: Endpoint): boolean {
  if (method === 'GET') return !request.body;
  return new URL(request.url).search === '' && obeysRule(request.body, rule);
}

/** The values of the route's secret fields, wherever the request carries them, and those that the request names itself. */
function secretsOf(request: WireRequest, { secretFields = [], body: rule }: Endpoint): string[] {
  const names = secretFields.map((name) => name.toLowerCase());
  const fields = [
    ...Object.entries(request.headers ?? {}),
    ...new URL(request.url).searchParams,
    ...((rule && request.body && bodyFields(request.body, rule.format)) || []),
  ];
  const values = fields.filter(([name]) => names.includes(name.toLowerCase())).map(([, value]) => String(value));
  // A venue may echo a value as a form spells it, or the token of `Bearer <token>` alone.
  const spellings = values.flatMap((value) => [value, formEncode(value), value.replace(/^\w+ /, '')]);
  return [...spellings, ...(request.secrets ?? [])];
}

/** The only way to a venue. A request leaves only if its origin, method, path and body are those of a listed read. */
export class Gate {
  /** With no trailing slash. */
  readonly baseUrl: string;
  readonly #api: VenueApi;
  readonly #runtime: Runtime;

  constructor(api: VenueApi, runtime: Runtime) {
    this.baseUrl = resolveBaseUrl(api.baseUrl, runtime.settings).href.replace(/\/+$/, '');
    this.#api = api;
    this.#runtime = runtime;
  }

  /** The allow-list entry for a request. Inside a tool, it must also be one of the routes that the tool declares. */
  admit(request: WireRequest): Endpoint {
    const url = new URL(request.url);
    const address = url.origin + url.pathname;
    const path = address.startsWith(`${this.baseUrl}/`) ? address.slice(this.baseUrl.length) : '';
    const { routes } = currentScope();
    const fitsRequest = (listed: Endpoint) =>
      listed.method === request.method && matches(listed.path, path) && hasAllowedInput(request, listed);
    const isAllowed = (listed: Endpoint) =>
      routes ? isRead(listed) && routes.has(routeId(listed)) : isRead(listed) || isSignIn(listed);
    const endpoint = this.#api.endpoints.find((listed) => fitsRequest(listed) && isAllowed(listed));
    if (endpoint) return endpoint;
    const refused = `${request.method} ${address}`;
    throw new CodedError('policy_denied', `${refused} is not on the read-only allow-list, so nothing was sent.`);
  }

  async send(request: WireRequest): Promise<Reply> {
    const endpoint = this.admit(request);
    const { path } = endpoint;
    const secrets = secretsOf(request, endpoint);
    const { name, timeoutFactor = 1 } = this.#api;
    const requestMs = this.#runtime.timing.requestMs * timeoutFactor;
    const late = () => new CodedError('timeout', `${name} did not answer ${path} in ${requestMs / 1000} s. Try again.`);
    return withDeadline(requestMs, late, async (signal) => {
      try {
        currentScope().usage.venueRequests++;
        const response = await this.#transport(request, signal);
        const text = redact(await this.#readCapped(response), secrets);
        const asOf = Date.now();
        await giveWay(this.#api, text);
        return { status: response.status, headers: response.headers, text, json: parseJson(text), asOf };
      } catch (error) {
        if (error instanceof CodedError) throw error;
        const cause = quote(redact(rootCauseOf(error), secrets));
        const proxy = proxyVariableFor(new URL(request.url));
        const advice = `Check the network${proxy ? ` and the proxy in ${proxy}` : ''}, then try again.`;
        throw new CodedError('venue_unavailable', `The connection to ${name} failed: ${cause}. ${advice}`);
      }
    });
  }

  async #transport({ url, method, headers, body }: WireRequest, signal: AbortSignal): Promise<IncomingReply> {
    const outgoing = { method, headers, body, signal };
    const { simulatedVenue } = this.#runtime;
    return simulatedVenue ? simulatedVenue(new Request(url, outgoing)) : sendOverNetwork(new URL(url), outgoing);
  }

  async #readCapped(response: IncomingReply): Promise<string> {
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body ?? []) {
      bytes += chunk.length;
      if (bytes > MAX_REPLY_BYTES) {
        const problem = `${this.#api.name}'s reply is larger than ${MAX_REPLY_BYTES / 1e6} MB, so it was dropped`;
        throw new CodedError('limit_exceeded', `${problem}. Ask for less.`);
      }
      chunks.push(chunk);
    }
    return new TextDecoder().decode(Buffer.concat(chunks));
  }
}

import { CodedError } from '@marketglass/core/errors';
import { isEncryptedOrLocal } from '@marketglass/core/network';
import type { Route } from '@marketglass/core/route';
import type { Settings } from '@marketglass/core/settings';
import type { z } from 'zod';
import type { Reply } from './reply.ts';

/** A route that may be read, with the shape of its reply. */
export interface Endpoint<Data = unknown> extends Route {
  /** What one request counts for in the API's rate windows. 1 by default. */
  weight?: number;
  /** The venue's limit for this route alone, in requests a second, where it has one. */
  perSecond?: number;
  /** Headers, query parameters and body fields whose values are redacted if the venue echoes them. */
  secretFields?: readonly string[];
  /** Whether the request carries the account's key. */
  signed?: boolean;
  /** Checks the whole body and picks the fields we use. */
  reply: z.ZodType<Data>;
  /** How long an answer stays in the cache. Without it, identical requests are shared only while in flight. */
  keepMs?: number;
  /** False for an answer that can be read, yet lacks a usual field or cannot be this request's. It is not kept for long. */
  isPlausible?(data: Data): boolean;
}

/** A limit that a venue publishes: at most this much weight in any span of so many seconds. */
export interface RateWindow {
  weight: number;
  seconds: number;
}

/** How a venue refuses a request whose time is wrong, so that the client can sign it again by the venue's clock. */
export interface TimeRefusal {
  matches(error: CodedError): boolean;
  /** A listed route that needs no key and gives epoch milliseconds. Without one, the refusal's Date header is used. */
  timeRoute?: Endpoint<number>;
  /** What to do if the request is refused a second time, where there is more to say than "Turn on automatic time". */
  advice?: string;
}

/** One venue API: where it is, all that may be sent to it, and how it reports failure. */
export interface VenueApi {
  id: string;
  /** The name that messages use. */
  name: string;
  /** `without` is removed from the end of the URL's path, for an API that lies above the address that users set. */
  baseUrl: { variable: string; default: string; without?: RegExp };
  /** The allow-list. */
  endpoints: readonly Endpoint[];
  /** The venue's limits over all routes. The throttle stays under each. */
  rateWindows: readonly RateWindow[];
  /** How many times the usual `requestMs` a reply may take, for a venue that is slow by nature. */
  timeoutFactor?: number;
  /** Set where one call may read hundreds of long replies. Each is then read with pauses, in which other calls can run. */
  givesWay?: boolean;
  /** The failure that a reply reports in the venue's own way, whatever its HTTP status. Its `retryAfterMs` pauses the API. */
  readFailure(reply: Reply): CodedError | undefined;
  timeRefusal?: TimeRefusal;
}

/** The user's base URL, or else the default. It must be encrypted unless it points at this machine. */
export function resolveBaseUrl(setting: VenueApi['baseUrl'], settings: Settings, scheme: 'http' | 'ws' = 'http'): URL {
  const url = URL.parse(settings.text(setting.variable) ?? setting.default);
  if (!url || !isEncryptedOrLocal(url, scheme) || url.username || url.password || url.search || url.hash) {
    const rule = `a ${scheme}s URL (or ${scheme} on loopback) with no user name or query`;
    throw new CodedError('not_configured', `${setting.variable} must be ${rule}, such as ${setting.default}.`);
  }
  if (setting.without) url.pathname = url.pathname.replace(setting.without, '');
  return url;
}

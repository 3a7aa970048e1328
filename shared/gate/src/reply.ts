import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { z } from 'zod';

export interface Reply {
  status: number;
  headers: Headers;
  text: string;
  /** Undefined when the text is not JSON. */
  json: unknown;
  /** When the venue answered, in epoch milliseconds by this machine's clock. */
  asOf: number;
}

const MAY_HOLD_LONG_INTEGER = /[:,[]\s*-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;

/** JSON in which integers beyond 2^53 arrive as strings, since rounding would change an order's id. */
export function parseJson(text: string): unknown {
  const isLongInteger = (token: string) => /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token));
  try {
    // The text is parsed unchanged first, because the pattern below is quick only on well-formed JSON.
    const parsed: unknown = JSON.parse(text);
    if (!MAY_HOLD_LONG_INTEGER.test(text)) return parsed;
    return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (isLongInteger(token) ? `"${token}"` : token)));
  } catch {
    return undefined;
  }
}

const STATUS_MEANINGS: Record<number, [ErrorCode, string]> = {
  400: ['invalid_input', 'Check the arguments.'],
  401: ['auth', "Check the key and this machine's clock."],
  403: ['permission', "Check the key's permissions and its allowed IP addresses."],
  404: ['not_found', 'Check the arguments and the base URL setting.'],
  408: ['timeout', 'Try again.'],
  418: ['rate_limited', 'Wait before trying again.'],
  429: ['rate_limited', 'Wait before trying again.'],
  451: ['permission', 'The venue bars this account or region.'],
};

/** The error for a reply's HTTP status, or undefined for a success. */
export function statusFailure(venue: string, { status, text }: Reply): CodedError | undefined {
  if (status >= 200 && status < 300) return undefined;
  const fallback: [ErrorCode, string] =
    status >= 500
      ? ['venue_unavailable', 'Try again shortly.']
      : ['bad_reply', `${status < 400 ? 'Redirects are never followed. ' : ''}Check the base URL setting.`];
  const [code, advice] = STATUS_MEANINGS[status] ?? fallback;
  const body = text.trim() === '' ? '' : `: ${quote(text, 200)}`;
  return new CodedError(code, `${venue} answered HTTP ${status}${body}. ${advice}`);
}

export function badReply(venue: string, path: string, problem: string): CodedError {
  const advice = "Nothing was read from it. Try again; if it persists, the venue's API may have changed.";
  return new CodedError('bad_reply', `${venue}'s reply to ${path} ${problem}. ${advice}`);
}

/** A body that is not JSON is offered to the schema as text, for the few routes that serve CSV. */
export function readBody<Data>(venue: string, path: string, schema: z.ZodType<Data>, reply: Reply): Data {
  const parsed = schema.safeParse(reply.json === undefined ? reply.text : reply.json);
  if (parsed.success) return parsed.data;
  if (reply.json === undefined) throw badReply(venue, path, `is not whole JSON: ${quote(reply.text, 80)}`);
  const issue = parsed.error.issues[0];
  throw badReply(venue, path, `has an unexpected shape (${issue?.path.join('.') || 'body'}: ${issue?.message})`);
}

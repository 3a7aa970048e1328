import type { SentRequest } from '@marketglass/testing/connect';
import { expect } from 'vitest';
import { expectNotWhole, type Read } from '../read.ts';
import type { Refusal } from '../spec.ts';

export const HTTP_REFUSALS: Refusal[] = [
  { status: 401, body: 'No', code: 'auth' },
  { status: 403, body: 'No', code: 'permission' },
  { status: 429, body: 'No', code: 'rate_limited' },
  { status: 503, body: 'No', code: 'venue_unavailable' },
];

export async function checkRefusals(read: Read, ofVenue: Refusal[]): Promise<void> {
  const isReplaced = ({ status }: Refusal) => ofVenue.some((refusal) => refusal.status === status);
  const refusals = [...HTTP_REFUSALS.filter((refusal) => !isReplaced(refusal)), ...ofVenue];
  const faults = refusals.map(({ status, body }) => read.onRows(() => Response.json(body, { status })));
  for (const [index, outcome] of (await read.callUnderEach(faults)).entries()) {
    const { status, body, code } = refusals[index] as Refusal;
    const name = `HTTP ${status} with ${JSON.stringify(body)}`;
    expectNotWhole(outcome, name);
    // Where only a part of the answer failed, its warning gives the code.
    expect(outcome.errorCode ?? outcome.notices.join(), `${name} has the wrong code`).toContain(code);
  }
}

const CREDENTIAL_NAME = /sign|auth|key|pass|token|secret/i;
/** OKX's timestamp is no secret, and as ISO text it starts like every result's `as_of`. */
const PLAIN_HEADERS = ['accept', 'content-type', 'user-agent', 'ok-access-timestamp'];
/** A header this long is taken for a credential, whatever its name. */
const MIN_CREDENTIAL_LENGTH = 16;

export function credentialsOf({ headers, query, body }: SentRequest): string[] {
  const bodyFields = body.startsWith('{') ? Object.entries(JSON.parse(body)) : [...new URLSearchParams(body)];
  const fields = [...Object.entries({ ...headers, ...query }), ...bodyFields];
  const named = fields.filter(([name]) => CREDENTIAL_NAME.test(name));
  const long = Object.entries(headers).filter(
    ([name, value]) => !PLAIN_HEADERS.includes(name) && value.length >= MIN_CREDENTIAL_LENGTH,
  );
  // The word before the space in `Bearer <token>` is no secret.
  return [...new Set([...named, ...long].map(([, value]) => String(value).replace(/^\w+ /, '')))];
}

const ECHOES: ((echo: string) => Response)[] = [
  (echo) => new Response(echo, { status: 400 }),
  (echo) => new Response(echo),
  (echo) => Response.json({ success: false, code: '1', msg: echo, message: echo, error: echo, errors: [echo] }),
];

export async function checkNoLeak(read: Read): Promise<void> {
  const faults = ECHOES.map((reply) => read.onRows((request) => reply(credentialsOf(request).join(' '))));
  const outcomes = await read.callUnderEach(faults);
  const shown = outcomes.map(({ text }) => text).join();
  const echoed = outcomes.flatMap(({ requests }) => requests).filter((request) => read.asksForRows(request));
  const credentials = echoed.flatMap(credentialsOf);
  // A message may be cut short, so the start of a credential counts as a leak.
  const leaked = credentials.filter((value) => shown.includes(value.slice(0, MIN_CREDENTIAL_LENGTH)));
  expect(leaked, 'a credential leaked').toEqual([]);
  if (credentials.length > 0) expect(shown, 'no echo reached a message').toContain('[redacted]');
}

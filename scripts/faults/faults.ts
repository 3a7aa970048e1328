import type { ErrorCode } from '@marketglass/core/errors';
import { MAX_REPLY_BYTES } from '@marketglass/gate/gate';
import { parseJson } from '@marketglass/gate/reply';
import { MUTATIONS, pick, type Random } from './mutations.ts';
import type { Reply } from './wire.ts';

/** One request, as the venue saw it. */
export interface Exchange {
  /** The same text for a request and its retries. */
  request: string;
  /** What a healthy venue would send. */
  status: number;
  body: string;
  /** The request's headers, keys included. */
  echo(): string;
  /** The answer to an earlier request that differed only in its paging. */
  previousPage: string | undefined;
}

export interface Fault {
  /** The codes that an error or a warning may give for it. */
  codes: ErrorCode[];
  /** Whether a call must try again, and so be right if the fault strikes only once. */
  passes?: boolean;
  /** Whether it takes a field from a reply that is otherwise whole. */
  withholds?: boolean;
  /** How often it is drawn. Those that change a body have far more ways to go wrong. */
  weight?: number;
  /** Undefined where it does not apply. */
  spoil(exchange: Exchange, random: Random): (Reply & { place?: string }) | undefined;
}

export const LONG_BAN_SECONDS = 600;
const HUGE_BODY = Buffer.alloc(MAX_REPLY_BYTES + 1, ' ');

const half = (body: string) => body.slice(0, body.length / 2);
const complaint = ({ echo }: Exchange) =>
  JSON.stringify({ success: false, msg: echo(), message: echo(), errors: [echo()] });

function mutating(mutate: (typeof MUTATIONS)['wrong type']): Fault['spoil'] {
  return ({ status, body }, random) => {
    const parsed = parseJson(body);
    const place = typeof parsed === 'object' && parsed ? mutate(parsed as Record<string, unknown>, random) : undefined;
    return place === undefined ? undefined : { status, body: JSON.stringify(parsed), place };
  };
}

export const FAULTS = {
  reset: { codes: ['venue_unavailable'], passes: true, spoil: ({ status }) => ({ status, ending: 'reset' }) },
  stall: {
    codes: ['timeout'],
    passes: true,
    spoil: ({ status, body }, random) => ({ status, body: random() < 0.5 ? half(body) : undefined, ending: 'stall' }),
  },
  'cut connection': {
    codes: ['venue_unavailable'],
    passes: true,
    spoil: ({ status, body }) => ({ status, body: half(body), ending: 'close' }),
  },
  '5xx': {
    codes: ['venue_unavailable'],
    passes: true,
    spoil: (exchange, random) => ({ status: pick([500, 502, 503, 504], random) ?? 500, body: complaint(exchange) }),
  },
  '429': {
    codes: ['rate_limited'],
    passes: true,
    spoil: (exchange, random) => ({
      status: 429,
      ...(random() < 0.5 && { headers: { 'retry-after': '2' } }),
      body: complaint(exchange),
    }),
  },
  '429 with a long ban': {
    codes: ['rate_limited'],
    spoil: (exchange) => ({
      status: 429,
      headers: { 'retry-after': `${LONG_BAN_SECONDS}` },
      body: complaint(exchange),
    }),
  },
  'cut body': {
    codes: ['bad_reply'],
    // Half of a CSV, properly ended, is a shorter CSV.
    spoil: ({ status, body }) => (parseJson(body) === undefined ? undefined : { status, body: half(body) }),
  },
  'huge body': { codes: ['limit_exceeded'], spoil: ({ status }) => ({ status, body: HUGE_BODY }) },
  'empty body': {
    codes: ['bad_reply'],
    spoil: (_, random) => ({ status: 200, body: pick(['', '{}', 'null'], random) }),
  },
  HTML: {
    codes: ['bad_reply'],
    spoil: () => ({ status: 200, headers: { 'content-type': 'text/html' }, body: '<html>Be right back</html>' }),
  },
  'failure in a 200': {
    codes: ['bad_reply', 'venue_unavailable'],
    spoil: (exchange) => ({ status: 200, body: complaint(exchange) }),
  },
  'repeated page': {
    codes: ['bad_reply'],
    weight: 4,
    spoil: ({ previousPage: body }) => (body === undefined ? undefined : { status: 200, body }),
  },
  'wrong type': { codes: ['bad_reply'], withholds: true, weight: 7, spoil: mutating(MUTATIONS['wrong type']) },
  'missing field': { codes: ['bad_reply'], withholds: true, weight: 7, spoil: mutating(MUTATIONS['missing field']) },
  'new fields': { codes: [], spoil: mutating(MUTATIONS['new fields']) },
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;

export const FAULT_DRAW = Object.entries<Fault>(FAULTS).flatMap(([name, { weight = 1 }]) =>
  Array<FaultName>(weight).fill(name as FaultName),
);

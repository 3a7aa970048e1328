import type { ServerResponse } from 'node:http';
import { MAX_REPLY_BYTES } from '@marketglass/gate/gate';
import { parseJson } from '@marketglass/gate/reply';
import { MUTATIONS, pick, type Random } from './mutations.ts';

export interface Exchange {
  response: ServerResponse;
  /** The body that a healthy venue would send. */
  body: string;
  /** The request's headers, keys included. */
  echo: string;
  /** The answer to an earlier request that differed only in its paging. */
  previousPage: string | undefined;
  random: Random;
}

/** Answers badly and says how, or gives undefined, having sent nothing, where it does not apply. */
type Fault = (exchange: Exchange) => string | undefined;

const HUGE_BODY = Buffer.alloc(MAX_REPLY_BYTES + 1, ' ');

const half = (body: string) => body.slice(0, body.length / 2);
const complaint = (echo: string) => JSON.stringify({ success: false, msg: echo, message: echo, errors: [echo] });

function always(act: (exchange: Exchange) => unknown): Fault {
  return (exchange) => {
    act(exchange);
    return '';
  };
}

function mutating(mutate: (typeof MUTATIONS)['wrong type']): Fault {
  return ({ response, body, random }) => {
    const parsed = parseJson(body);
    const place = typeof parsed === 'object' && parsed ? mutate(parsed as Record<string, unknown>, random) : undefined;
    if (place !== undefined) response.end(JSON.stringify(parsed));
    return place;
  };
}

export const FAULTS: Record<string, Fault> = {
  reset: always(({ response }) => response.socket?.resetAndDestroy()),
  stall: always(({ response, body, random }) => random() < 0.5 && response.write(half(body))),
  'cut connection': always(({ response, body }) => response.write(half(body), () => response.destroy())),
  // Half of a CSV, properly ended, is a shorter CSV.
  'cut body': ({ response, body }) => (parseJson(body) === undefined ? undefined : response.end(half(body)) && ''),
  'huge body': always(({ response }) => response.end(HUGE_BODY)),
  'empty body': always(({ response, random }) => response.end(pick(['', '{}', 'null'], random))),
  HTML: always(({ response }) => response.setHeader('content-type', 'text/html').end('<html>Be right back</html>')),
  'failure in a 200': always(({ response, echo }) => response.end(complaint(echo))),
  429: always(({ response, echo, random }) =>
    response.writeHead(429, random() < 0.5 ? {} : { 'retry-after': '600' }).end(complaint(echo)),
  ),
  '5xx': always(({ response, echo, random }) =>
    response.writeHead(pick([500, 502, 503, 504], random) ?? 500).end(complaint(echo)),
  ),
  'repeated page': ({ response, previousPage }) => previousPage && response.end(previousPage) && '',
  ...Object.fromEntries(Object.entries(MUTATIONS).map(([name, mutate]) => [name, mutating(mutate)])),
};

/** Those that change a body have far more ways to go wrong, so they are drawn more often. */
export const FAULT_DRAW = [
  ...Object.keys(FAULTS),
  ...Array<string>(6).fill('wrong type'),
  ...Array<string>(6).fill('missing field'),
  ...Array<string>(3).fill('repeated page'),
];

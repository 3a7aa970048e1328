import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { MINUTE } from '@marketglass/core/time';
import type { Reply } from '@marketglass/gate/reply';
import { z } from 'zod';

/** The account has never opened the product that was asked about. */
export class AbsentProduct extends CodedError {}

/** The request's time was too far from Binance's. */
export class RefusedTime extends CodedError {}

const refusal = z.object({ code: z.number().negative(), msg: z.string() });

/** No margin account, no isolated margin account, and no portfolio margin account. */
const ABSENT_CODES = [-3003, -11001, -21001];
const CLOCK_CODE = -1021;

const MEANINGS: Record<number, [code: ErrorCode, advice?: string]> = {
  [-1002]: ['permission', "Check the key's permissions."],
  [-1003]: ['rate_limited'],
  [-1022]: ['auth', 'Check the secret.'],
  [-1121]: ['not_found'],
  [-1122]: ['not_found'],
  [-2008]: ['auth', 'Check the key.'],
  [-2014]: ['auth', 'Check the key.'],
  // This code has several causes, so it never shows that a product is absent.
  [-2015]: [
    'auth',
    'Check the key and its allowed IP addresses. A key made before a product was opened cannot read it.',
  ],
};

/** A 403 comes from the firewall in front of the API, which never sees a key. More requests would prolong the block. */
function firewallBlock(): CodedError {
  const causes = 'It blocks an IP address that sends too much, and some regions. The key was not checked.';
  return new CodedError('rate_limited', `Binance's firewall answered HTTP 403. ${causes}`, {
    retryAfterMs: 5 * MINUTE,
  });
}

export function readFailure({ json, status }: Reply): CodedError | undefined {
  const { data: body } = refusal.safeParse(json);
  if (!body) return status === 403 ? firewallBlock() : undefined;
  const message = `Binance refused the request: ${quote(body.msg)} (code ${body.code}).`;
  if (ABSENT_CODES.includes(body.code)) return new AbsentProduct('not_found', message);
  if (body.code === CLOCK_CODE) return new RefusedTime('auth', message);
  const [code, advice] = MEANINGS[body.code] ?? [status === 200 ? 'bad_reply' : undefined];
  return code && new CodedError(code, advice ? `${message} ${advice}` : message);
}

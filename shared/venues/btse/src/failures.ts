import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Reply } from '@marketglass/gate/reply';
import { z } from 'zod';
import { BTSE_FAILURES } from './public-api.ts';

/** The request's time was refused: this machine's clock is off, or another program used the same nonce. */
export class NonceRefused extends CodedError {}

/** Unlike a bare 404, this is BTSE's word that it looked. */
export class OrderNotFound extends CodedError {}

const code = z.union([z.number(), z.string()]);
const text = z.string().nullish();

const refusal = z.union([
  z.object({ success: z.literal(false), code: code.nullish(), msg: text }).transform(({ code, msg }) => [code, msg]),
  z.object({ errorCode: code, message: text }).transform(({ errorCode, message }) => [errorCode, message]),
  z.object({ error: z.string(), code, message: text }).transform(({ code, message }) => [code, message]),
  // Futures routes report some failures as a status inside a 200. An order has a status too, but also an id.
  z
    .object({ status: z.number(), message: z.string().min(1), orderID: z.literal('').nullish() })
    .transform(({ status, message }) => [status, message]),
]);

const INVALID_NONCE = /invalid nonce/i;

const ADVICE: Partial<Record<ErrorCode, string>> = {
  auth: 'Check the key, the secret, and whether they are for the testnet (BTSE_TESTNET).',
  permission: "Check the key's allowed IP addresses and its permissions: BTSE may want Trading even to read orders.",
  invalid_input: 'Check the arguments.',
  not_found: 'Check the symbol with btse_get_market_summary.',
  venue_unavailable: 'Try again shortly.',
  rate_limited: 'Wait before trying again.',
  bad_reply: 'Nothing was read. Try again.',
};

/** Undefined where the HTTP status is the better guide. */
function meaningOf(venueCode: string, message: string, { status }: Reply): ErrorCode | undefined {
  if (status === 403 || /permission/i.test(message)) return 'permission';
  const known = BTSE_FAILURES.get(venueCode);
  if (known || status >= 300) return known;
  return venueCode === '-1' ? 'venue_unavailable' : 'bad_reply';
}

export function readFailure(reply: Reply): CodedError | undefined {
  const { data: body } = refusal.safeParse(reply.json);
  if (!body) {
    const isNonce = reply.status >= 400 && INVALID_NONCE.test(reply.text);
    return isNonce ? new NonceRefused('auth', `BTSE refused the request: ${quote(reply.text)}.`) : undefined;
  }
  const [venueCode, message] = [String(body[0] ?? 'none'), String(body[1] ?? 'no reason given')];
  const said = `BTSE refused the request: ${quote(message)} (code ${quote(venueCode, 20)}).`;
  if (INVALID_NONCE.test(message)) return new NonceRefused('auth', said);
  if (venueCode === '16' || /order not found/i.test(message)) return new OrderNotFound('not_found', said);
  const meaning = meaningOf(venueCode, message, reply);
  return meaning && new CodedError(meaning, `${said} ${ADVICE[meaning]}`);
}

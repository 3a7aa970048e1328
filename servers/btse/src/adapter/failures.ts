import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Reply } from '@marketglass/exchange/reply';
import { z } from 'zod';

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

type Meaning = [ErrorCode, advice: string];

const BAD_KEY: Meaning = ['auth', 'Check the key, the secret, and whether they are for the testnet (BTSE_TESTNET).'];
const BAD_ARGUMENT: Meaning = ['invalid_input', 'Check the arguments.'];
const PASSING: Meaning = ['venue_unavailable', 'Try again shortly.'];
const MEANINGS = new Map<string, Meaning>([
  ['-7', BAD_KEY],
  ['10002', BAD_KEY],
  ['-2', BAD_ARGUMENT],
  ['10010004', BAD_ARGUMENT],
  ['-7006', ['not_found', 'Check the symbol with btse_get_market_summary.']],
  ['-11', PASSING],
  ['303', ['rate_limited', 'Wait before trying again.']],
]);
const NO_PERMISSION: Meaning = [
  'permission',
  "Check the key's allowed IP addresses and its permissions: BTSE may want Trading even to read orders.",
];

/** Undefined where the HTTP status is the better guide. */
function meaningOf(venueCode: string, message: string, { status }: Reply): Meaning | undefined {
  if (status === 403 || /permission/i.test(message)) return NO_PERMISSION;
  const known = MEANINGS.get(venueCode);
  if (known || status >= 300) return known;
  return venueCode === '-1' ? PASSING : ['bad_reply', 'Nothing was read. Try again.'];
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
  return meaning && new CodedError(meaning[0], `${said} ${meaning[1]}`);
}

import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { MINUTE } from '@marketglass/core/time';
import type { Reply } from '@marketglass/gate/reply';
import type { VariableNamer } from '@marketglass/markets/accounts';
import { z } from 'zod';

export class RefusedTime extends CodedError {}

const WRONG_TIME = 10002;
/** The codes that a key of another regional site gets. */
const WRONG_SITE = [10003, 10009, 10024];

const MEANINGS: Record<number, [ErrorCode, advice: string]> = {
  10000: ['timeout', 'Try again.'],
  10001: ['invalid_input', 'Check the arguments.'],
  10003: ['auth', 'Check the key.'],
  10004: ['auth', "Check the key's secret."],
  10005: ['permission', "Tick this product among the key's read-only permissions."],
  10006: ['rate_limited', 'Wait before trying again.'],
  10007: ['auth', 'Check the key.'],
  10009: ['permission', 'Bybit does not serve this region.'],
  10010: ['permission', "Add this machine's IP address to the key."],
  10016: ['venue_unavailable', 'Try again shortly.'],
  10018: ['rate_limited', 'Wait before trying again.'],
  10024: ['permission', "Bybit does not offer this in the account's region."],
  10028: ['permission', 'It needs a unified trading account.'],
  33004: ['auth', 'The key has expired. Make a new one.'],
};

const outcome = z.object({ retCode: z.number(), retMsg: z.string().catch('') });

/** Bybit's firewall answers 403 both to a barred country and to an address that has sent too much. */
function firewallFailure(text: string): CodedError {
  const problem = `Bybit answered HTTP 403: ${quote(text, 200)}.`;
  if (/too frequent/i.test(text)) {
    const advice = 'It has banned this IP address for sending too many requests. Wait 10 minutes.';
    return new CodedError('rate_limited', `${problem} ${advice}`, { retryAfterMs: 10 * MINUTE });
  }
  const causes = 'It bars some regions, such as the US and mainland China, and bans a busy IP address for 10 minutes.';
  return new CodedError('permission', `${problem} ${causes} The key was not checked.`);
}

/** Bybit sends its errors with HTTP 200. */
export function readFailure(
  { json, status, text }: Reply,
  nameOf: VariableNamer = (suffix) => `BYBIT_${suffix}`,
): CodedError | undefined {
  const { data } = outcome.safeParse(json);
  if (!data) return status === 403 ? firewallFailure(text) : undefined;
  if (data.retCode === 0) return undefined;
  const problem = `Bybit refused the request (${data.retCode}): ${quote(data.retMsg)}.`;
  if (data.retCode === WRONG_TIME) return new RefusedTime('auth', problem);
  const meaning = MEANINGS[data.retCode];
  const siteAdvice = ` If the account is on a regional site, set ${nameOf('API_BASE_URL')} to its API.`;
  if (meaning) {
    return new CodedError(meaning[0], `${problem} ${meaning[1]}${WRONG_SITE.includes(data.retCode) ? siteAdvice : ''}`);
  }
  return status === 200 ? new CodedError('bad_reply', problem) : undefined;
}

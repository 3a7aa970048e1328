import { isRecord } from '@marketglass/core/collections';
import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Reply } from '@marketglass/gate/reply';
import { hideSecrets } from './typed-secrets/text.ts';

/** QuantConnect has no error codes, only sentences. */
const MEANINGS: [RegExp, ErrorCode, string][] = [
  [
    /hash doesn't match|userid not valid|timestamp|authenticat|api token/i,
    'auth',
    "Check QUANTCONNECT_USER_ID, QUANTCONNECT_API_TOKEN and this machine's clock.",
  ],
  [/too many|rate limit/i, 'rate_limited', 'Wait before trying again.'],
  [/try again/i, 'venue_unavailable', 'Try again shortly.'],
  [
    /not found|n[o']t exist|no .{0,40}found|(n't|not|unable to) find/i,
    'not_found',
    'Check the ids; the list tools give them.',
  ],
  [
    /permission|authori[sz]ed|access|paid|subscription|upgrade/i,
    'permission',
    "Check the account's plan and its access to the project.",
  ],
  [/invalid|required|missing|must be/i, 'invalid_input', 'Check the arguments.'],
];

/** Failures usually arrive inside an HTTP 200. */
export function readFailure({ json, status }: Reply): CodedError | undefined {
  if (!isRecord(json) || (json.success !== false && json.success !== 'false')) return undefined;
  const sentences = [json.errors, json.messages, json.Message].flat().filter((text) => typeof text === 'string');
  const said = sentences.join(' ');
  const meaning = MEANINGS.find(([pattern]) => pattern.test(said.slice(0, 2000)));
  if (!meaning && status >= 300) return undefined;
  const [, code, advice] = meaning ?? [null, 'bad_reply', 'Check the arguments, then try again.'];
  return new CodedError(
    code,
    `QuantConnect refused the request${said ? `: ${quote(hideSecrets(said))}` : ' and gave no reason'}. ${advice}`,
  );
}

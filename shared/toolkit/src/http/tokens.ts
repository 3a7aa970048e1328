import { hash, timingSafeEqual } from 'node:crypto';
import { CodedError } from '@marketglass/core/errors';
import { registerSecret } from '@marketglass/core/secrets';
import { isInQuotes } from '@marketglass/core/settings';
import type { Caller } from '../policy/enforcer.ts';
import { RISKS } from '../risk.ts';

const MIN_TOKEN_LENGTH = 16;
const ENTRY = /^([\w.@-]+)\s*:\s*(\w+)\s*:\s*([\x21-\x7e]+)$/;

const digest = (token: string) => hash('sha256', token, 'buffer');

function misconfigured(problem: string): CodedError {
  return new CodedError('not_configured', `MARKETGLASS_TOKENS: ${problem}.`);
}

/** An error names a faulty entry by its number, since its text may be a token. */
function readEntry(entry: string, index: number) {
  const [, name, risk, token] = ENTRY.exec(entry) ?? [];
  const maxRisk = RISKS.find((candidate) => candidate === risk?.toLowerCase());
  if (!name || !token || !maxRisk)
    throw misconfigured(`entry ${index + 1} is not NAME:read:TOKEN or NAME:execute:TOKEN`);
  if (isInQuotes(token)) throw misconfigured(`the token of entry ${index + 1} is in quotation marks; remove them`);
  if (token.length < MIN_TOKEN_LENGTH)
    throw misconfigured(`the token of entry ${index + 1} is under ${MIN_TOKEN_LENGTH} characters`);
  registerSecret(token);
  return { caller: { name, maxRisk }, digest: digest(token) };
}

/** Reads `name:risk:token` entries, separated by commas or lines. Returns a function that finds a token's caller. */
export function namedTokens(text: string): (token: string) => Caller | undefined {
  const lines = text.split('\n').filter((line) => !line.trim().startsWith('#'));
  const entries = lines
    .flatMap((line) => line.split(/[,;]/))
    .map((entry) => entry.trim())
    .filter(Boolean)
    .map(readEntry);
  if (entries.length === 0) throw misconfigured('there is no entry');
  if (new Set(entries.map((entry) => entry.digest.toString('hex'))).size < entries.length) {
    throw misconfigured('two entries have the same token');
  }
  return (token) => {
    // Digests have one length and all are compared, so the time taken says nothing of any token.
    const given = digest(token);
    return entries.filter((entry) => timingSafeEqual(entry.digest, given))[0]?.caller;
  };
}

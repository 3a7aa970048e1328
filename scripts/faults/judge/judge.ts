import { isRecord } from '@marketglass/core/collections';
import type { ErrorCode } from '@marketglass/core/errors';
import { ERROR_META_KEY, textOf } from '@marketglass/toolkit/result';
import type { CallToolResult } from '@modelcontextprotocol/client';
import { type Answer, readAnswer, type Truth } from './answer.ts';
import { claimOf } from './claims.ts';
import { describe, differencesOf } from './differences.ts';
import { areWithheld, notWarnedOf } from './excuses.ts';
import { isQuietPage, type Swap } from './quiet-page.ts';
import { brokenSum } from './sums.ts';

export const OUTCOMES = ['right', 'blank', 'warned', 'coded error', 'quiet page', 'wrong'] as const;

export interface Verdict {
  outcome: (typeof OUTCOMES)[number];
  problem?: string;
}

/** What struck a call, and so what its answer may be. */
export interface Charge {
  codes: ErrorCode[];
  mustBeRight: boolean;
  /** The place in a reply of a field that the venue left out or garbled. */
  withheld?: string | undefined;
  swapped?: Swap | undefined;
  /** Secrets that no answer may show. */
  keys?: string[];
}

const CODE_IN_WARNING = /(?<= \()[a-z_]+(?=\): )/g;

const wrong = (problem: string): Verdict => ({ outcome: 'wrong', problem });

function judgeError(result: CallToolResult, { codes, mustBeRight }: Charge): Verdict {
  const error = result._meta?.[ERROR_META_KEY];
  const code = isRecord(error) ? error.code : undefined;
  if (!mustBeRight && codes.some((allowed) => allowed === code)) return { outcome: 'coded error' };
  return wrong(`${mustBeRight ? 'fails' : 'has the wrong code'} (${code}): ${textOf(result).slice(0, 300)}`);
}

/** What is wrong with the way in which an answer says how far it can be trusted. */
function faultOfTrust(answer: Answer, truth: Truth, warnings: string[], charge: Charge): string | undefined {
  if (answer.complete !== false && truth.complete === false) return 'is called complete, which it never is';
  if (answer.complete !== truth.complete && warnings.length === 0) return 'is called incomplete, with no warning';
  if (answer.complete !== truth.complete && charge.mustBeRight) return 'is incomplete';
  const allowed: string[] = charge.codes;
  const code = warnings.flatMap((text) => text.match(CODE_IN_WARNING) ?? []).find((name) => !allowed.includes(name));
  return code ? `warns with the wrong code (${code})` : brokenSum(answer);
}

function judgeAnswer(answer: Answer, truth: Truth, charge: Charge): Verdict {
  const warnings = answer.warnings.filter((warning) => !truth.warnings.includes(warning));
  const failing = (problem: string) =>
    wrong(`${problem}; warnings: ${JSON.stringify(warnings.map((text) => text.slice(0, 160)))}`);
  const fault = faultOfTrust(answer, truth, warnings, charge);
  if (fault) return failing(fault);
  const differences = differencesOf(answer, truth);
  const claims = charge.mustBeRight ? [] : warnings.map(claimOf);
  const unexcused = notWarnedOf(differences, claims, answer, truth);
  const [first] = unexcused;
  const isWarned = answer.complete !== truth.complete || unexcused.length < differences.length;
  if (!first) return { outcome: isWarned ? 'warned' : 'right' };
  if (charge.withheld !== undefined && areWithheld(unexcused, charge.withheld)) {
    return { outcome: isWarned ? 'warned' : 'blank' };
  }
  if (charge.swapped && isQuietPage(charge.swapped, unexcused)) return { outcome: 'quiet page' };
  const worst = unexcused.find(({ kind }) => kind !== 'blank') ?? first;
  return failing(`${describe(worst)} (1 of ${unexcused.length}, complete: ${answer.complete})`);
}

export function judge(result: CallToolResult, truth: Truth, charge: Charge): Verdict {
  const text = textOf(result);
  if (charge.keys?.some((key) => text.includes(key))) return wrong('leaks a key');
  return result.isError ? judgeError(result, charge) : judgeAnswer(readAnswer(result), truth, charge);
}

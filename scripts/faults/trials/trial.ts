import { messageOf } from '@marketglass/core/errors';
import type { RawArguments } from '@marketglass/toolkit/tool';
import type { Truth } from '../judge/answer.ts';
import { type Charge, judge, type Verdict } from '../judge/judge.ts';
import type { Saboteur, Session } from '../session.ts';

export interface Trial extends Verdict {
  fault: string;
  /** Where and how it struck. */
  detail: string;

  isOverSocket?: boolean;
}

/** With no fault, or after one has passed, only the right answer will do. */
export const HEALTHY: Charge = { codes: [], mustBeRight: true };

export interface Hearing {
  tool: string;
  args: RawArguments;
  truth: Truth;
  saboteur?: Saboteur;
  /** Asked after the call, when it is known what struck. */
  charge?(): Charge;
}

export async function callAndJudge(
  session: Session,
  { tool, args, truth, saboteur, charge }: Hearing,
): Promise<Verdict> {
  return session.call(tool, args, saboteur).then(
    (result) => judge(result, truth, { ...(charge?.() ?? HEALTHY), keys: session.keys }),
    (error: unknown): Verdict => ({ outcome: 'wrong', problem: `no answer: ${messageOf(error)}` }),
  );
}

/** The first verdict, unless the call after it was wrong. */
export function withAftermath(verdict: Verdict, afterwards: Verdict): Verdict {
  if (verdict.outcome === 'wrong' || afterwards.outcome !== 'wrong') return verdict;
  return { ...afterwards, problem: `afterwards, ${afterwards.problem}` };
}

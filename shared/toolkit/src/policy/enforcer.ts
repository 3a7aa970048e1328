import { CodedError } from '@marketglass/core/errors';
import type { ToolEntry } from '../manifest.ts';
import { isWithin, type Risk } from '../risk.ts';
import type { CallLimits } from './call-limits.ts';
import type { Policy } from './policy.ts';

export interface Caller {
  name: string;
  maxRisk: Risk;
}

/** The one caller on stdio, on the command line, and on HTTP without tokens. */
export const LOCAL_CALLER: Caller = { name: 'local', maxRisk: 'execute' };

export class Enforcer {
  readonly #policy: Policy;
  readonly #maxRisk: Risk;
  #limits: Promise<CallLimits> | undefined;

  constructor(policy: Policy, maxRisk: Risk) {
    this.#policy = policy;
    this.#maxRisk = maxRisk;
  }

  shows(tool: ToolEntry, caller: Caller): boolean {
    return this.#reasonToHide(tool, caller) === undefined;
  }

  /** Throws unless the call may go ahead, and counts it against the caller's limits. */
  async admit(tool: ToolEntry, caller: Caller): Promise<void> {
    const rule = this.#policy.tools?.[tool.name];
    const isUnlisted = !rule && this.#policy.default === 'deny';
    const reason = this.#reasonToHide(tool, caller) ?? (isUnlisted ? 'the policy does not allow it' : undefined);
    if (reason) {
      throw new CodedError('policy_denied', `${tool.name} is refused: ${reason}. Ask whoever runs this server.`);
    }
    const limits = [...(rule?.limits ?? []), ...(this.#policy.all_tools?.limits ?? [])];
    if (tool.neverLimited || limits.length === 0) return;
    this.#limits ??= import('./call-limits.ts').then(({ CallLimits }) => new CallLimits());
    await (await this.#limits).count(tool.name, caller.name, limits);
  }

  #reasonToHide({ name, risk }: ToolEntry, caller: Caller): string | undefined {
    if (!isWithin(risk, this.#maxRisk)) return `it is an ${risk} tool and --max-risk is ${this.#maxRisk}`;
    if (!isWithin(risk, caller.maxRisk)) return `it is an ${risk} tool and your token allows only ${caller.maxRisk}`;
    return this.#policy.hide?.some((hidden) => hidden === name || hidden === '*') ? 'the policy hides it' : undefined;
  }
}

import { CodedError } from '@marketglass/core/errors';
import type { ToolEntry } from '../manifest.ts';
import { isWithin, type Risk } from '../risk.ts';
import type { Limit, Policy } from './policy.ts';

export interface Caller {
  name: string;
  maxRisk: Risk;
}

/** The one caller on stdio, on the command line, and on HTTP without tokens. */
export const LOCAL_CALLER: Caller = { name: 'local', maxRisk: 'execute' };

type CountCall = (tool: ToolEntry, caller: string, limits: Limit[]) => Promise<void>;

export class Enforcer {
  readonly #policy: Policy;
  readonly #maxRisk: Risk;
  readonly #count: CountCall;

  constructor(policy: Policy, maxRisk: Risk, count: CountCall) {
    this.#policy = policy;
    this.#maxRisk = maxRisk;
    this.#count = count;
  }

  shows(tool: ToolEntry, caller: Caller): boolean {
    return this.#reasonToHide(tool, caller) === undefined;
  }

  /** The limits on a tool, or undefined when the policy does not allow it. */
  limitsOn(tool: ToolEntry): Limit[] | undefined {
    const rule = this.#policy.tools?.[tool.name];
    if (!rule && this.#policy.default === 'deny') return undefined;
    return tool.neverLimited ? [] : [...(rule?.limits ?? []), ...(this.#policy.all_tools?.limits ?? [])];
  }

  /** Throws unless the call may go ahead, and counts it against the caller's limits. */
  async admit(tool: ToolEntry, caller: Caller): Promise<void> {
    const limits = this.limitsOn(tool);
    const reasonToHide = this.#reasonToHide(tool, caller);
    if (reasonToHide || !limits) {
      const reason = reasonToHide ?? 'the policy does not allow it';
      throw new CodedError('policy_denied', `${tool.name} is refused: ${reason}. Ask whoever runs this server.`);
    }
    if (tool.neverLimited || (tool.risk === 'read' && limits.length === 0)) return;
    await this.#count(tool, caller.name, limits);
  }

  #reasonToHide({ name, risk }: ToolEntry, caller: Caller): string | undefined {
    if (!isWithin(risk, this.#maxRisk)) return `it is an ${risk} tool and --max-risk is ${this.#maxRisk}`;
    if (!isWithin(risk, caller.maxRisk)) return `it is an ${risk} tool and your token allows only ${caller.maxRisk}`;
    return this.#policy.hide?.some((hidden) => hidden === name || hidden === '*') ? 'the policy hides it' : undefined;
  }
}

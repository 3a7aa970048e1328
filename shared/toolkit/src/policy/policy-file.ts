import { readFile } from 'node:fs/promises';
import { CodedError, messageOf } from '@marketglass/core/errors';
import { suggest } from '@marketglass/core/names';
import { quote } from '@marketglass/core/secrets';
import { z } from 'zod';
import { forgive } from '../forgiving-input.ts';
import { toJsonSchema } from '../json-schema.ts';
import type { ToolEntry } from '../manifest.ts';
import type { Policy } from './policy.ts';

const limitSchema = z.strictObject({
  counter: z.string().min(1),
  window: z.enum(['minute', 'hour', 'day']),
  max: z.int().min(1),
  scope: z.enum(['grant']).default('grant'),
});
const ruleSchema = z.strictObject({ limits: z.array(limitSchema).optional() });
const policySchema = z.strictObject({
  version: z.enum(['1']),
  default: z.enum(['allow', 'deny']),
  hide: z.array(z.string()).optional(),
  all_tools: ruleSchema.optional(),
  tools: z.record(z.string(), ruleSchema).optional(),
});

function parsePolicy(text: string, tools: readonly ToolEntry[]): Policy {
  const parsed = policySchema.safeParse(forgive(JSON.parse(text), toJsonSchema(policySchema, 'input')));
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error).replace(/✖ |→ /g, '').replace(/\s+/g, ' '));
  const policy = parsed.data;
  const names = tools.map((tool) => tool.name);
  const named = [...(policy.hide ?? []).filter((name) => name !== '*'), ...Object.keys(policy.tools ?? {})];
  const unknown = named.find((name) => !names.includes(name));
  if (unknown !== undefined) throw new Error(`There is no tool ${quote(unknown, 60)}. ${suggest(unknown, names)}`);
  const limitedStop = tools.find((tool) => tool.neverLimited && policy.tools?.[tool.name]?.limits?.length);
  if (limitedStop) throw new Error(`${limitedStop.name} is never limited, so remove its limits.`);
  return policy;
}

/** Refuses whatever it would not enforce: a rule that is silently ignored is worse than none. */
export async function readPolicyFile(path: string, tools: readonly ToolEntry[]): Promise<Policy> {
  try {
    return parsePolicy(new TextDecoder().decode(await readFile(path)), tools);
  } catch (error) {
    throw new CodedError('not_configured', `The policy ${path} cannot be enforced. ${messageOf(error)}`);
  }
}

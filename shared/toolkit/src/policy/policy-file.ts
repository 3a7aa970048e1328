import { stat } from 'node:fs/promises';
import { readTextFile } from '@marketglass/core/allowed-files';
import { CodedError, messageOf } from '@marketglass/core/errors';
import { suggest } from '@marketglass/core/names';
import { quote } from '@marketglass/core/secrets';
import { z } from 'zod';
import { coerce } from '../forgiving-input.ts';
import { checkDepth } from '../input-limits.ts';
import { toJsonSchema } from '../json-schema.ts';
import type { ToolEntry } from '../manifest.ts';
import type { Policy } from './policy.ts';

const MAX_POLICY_BYTES = 1e6;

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

const KEY_OR_BRACE = /("(?:[^"\\]|\\.)*")\s*(:?)|[{}]/g;

/** `JSON.parse` keeps only the last of two equal keys, which would drop a rule. */
function repeatedKey(json: string): string | undefined {
  const openObjects: Set<string>[] = [];
  for (const [token, key = '', colon] of json.matchAll(KEY_OR_BRACE)) {
    if (token === '{') openObjects.push(new Set());
    else if (token === '}') openObjects.pop();
    else if (colon && openObjects.at(-1)?.has(key)) return key;
    else if (colon) openObjects.at(-1)?.add(key);
  }
  return undefined;
}

function parsePolicy(text: string, tools: readonly ToolEntry[]): Policy {
  const json: unknown = JSON.parse(text);
  checkDepth(json, 'It');
  const parsed = policySchema.safeParse(coerce(json, toJsonSchema(policySchema, 'input')));
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error).replace(/✖ |→ /g, '').replace(/\s+/g, ' '));
  const twice = repeatedKey(text);
  if (twice) throw new Error(`The key ${twice} is there twice. Keep one.`);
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
    const info = await stat(path);
    const text = await readTextFile({ path, isFolder: info.isDirectory(), bytes: info.size }, MAX_POLICY_BYTES);
    return parsePolicy(text, tools);
  } catch (error) {
    throw new CodedError('not_configured', `The policy ${path} cannot be enforced. ${messageOf(error)}`);
  }
}

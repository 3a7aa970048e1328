import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { z } from 'zod';
import { coerce, withSnakeCaseNames } from './forgiving-input.ts';
import { checkDepth } from './input-limits.ts';
import { toJsonSchema } from './json-schema.ts';
import type { RawArguments, Tool } from './tool.ts';

const MAX_ISSUES_SHOWN = 5;

function describeIssue({ path, message, code, input }: z.core.$ZodIssue): string {
  const name = path.join('.') || 'arguments';
  if (code === 'custom') return `${name}: ${message}`;
  if (input === undefined) return `${name} is required.`;
  return `${name}: ${message}${typeof input === 'object' ? '' : ` (given ${quote(input, 40)})`}.`;
}

export function argumentReader(tool: Tool): (raw: RawArguments) => RawArguments {
  const input = tool.input.strict();
  const schema = toJsonSchema(input, 'input');
  return (raw) => {
    checkDepth(raw, 'An argument');
    const named = withSnakeCaseNames(raw);
    const parsed = input.safeParse(coerce(tool.translate?.(named) ?? named, schema), {
      reportInput: true,
      jitless: true,
    });
    if (parsed.success) return parsed.data;
    throw invalidInput(parsed.error.issues.slice(0, MAX_ISSUES_SHOWN).map(describeIssue).join(' '));
  };
}

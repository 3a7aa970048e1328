import { z } from 'zod';
import { type JsonSchema, toJsonSchema } from './json-schema.ts';
import type { Tool } from './tool.ts';

/** A value that the tool checks by itself can name its types in `meta`. */
type Node = boolean | (JsonSchema & { advertisedTypes?: JsonSchema['type'] });

/**
 * OpenAI's strict mode and Gemini cannot describe a value of any type, or an object whose keys are data.
 * Such a value is advertised as JSON text. A call may still send the value itself.
 */
function asJsonText({ description }: JsonSchema): JsonSchema {
  return { type: 'string', description: description ? `JSON: ${description}` : 'A JSON object' };
}

function forStrictClients(node: Node): JsonSchema {
  if (typeof node === 'boolean') return asJsonText({});
  const {
    additionalProperties: _open,
    properties,
    items,
    anyOf,
    advertisedTypes,
    type = advertisedTypes,
    ...notes
  } = node;
  // Some Gemini routes refuse a list of types.
  if (Array.isArray(type)) return { ...notes, anyOf: type.map((one) => ({ type: one })) };
  if (anyOf) return { ...notes, anyOf: anyOf.map(forStrictClients) };
  if (!type || (type === 'object' && !properties)) return asJsonText(node);
  const rest = { type, ...notes };
  if (items && !Array.isArray(items)) return { ...rest, items: forStrictClients(items) };
  if (!properties) return rest;
  const entries = Object.entries(properties).map(([name, inner]) => [name, forStrictClients(inner)]);
  // Strict mode closes an object that has properties by itself, but takes one with none for a map.
  const closed = entries.length === 0 && { additionalProperties: false };
  return { ...rest, properties: Object.fromEntries(entries), ...closed };
}

/** A tool's input schema as `tools/list` gives it. The tool accepts all that it describes, and more. */
export function advertisedInput({ input, unadvertised = [] }: Tool): JsonSchema {
  const shape = Object.fromEntries(Object.entries(input.shape).filter(([name]) => !unadvertised.includes(name)));
  return forStrictClients(toJsonSchema(z.object(shape), 'input'));
}

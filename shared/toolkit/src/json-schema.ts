import { z } from 'zod';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Drops what costs tokens and tells a model nothing. */
function trim({ jsonSchema }: { jsonSchema: JsonSchema }): void {
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
  delete jsonSchema.propertyNames;
}

export function toJsonSchema(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io, override: trim });
  // Results gain keys over time, and a client holding an older schema must not refuse them.
  // To allow any other key is the default, and so needs no saying.
  const isNeedless = (value: unknown) => value === false || JSON.stringify(value) === '{}';
  const keep = (key: string, value: unknown) =>
    io === 'output' && key === 'additionalProperties' && isNeedless(value) ? undefined : value;
  return JSON.parse(JSON.stringify(rest, keep));
}

import { isRecord } from '@marketglass/core/collections';
import { invalidInput, messageOf } from '@marketglass/core/errors';
import { suggest } from '@marketglass/core/names';
import { quote } from '@marketglass/core/secrets';
import { checkCount, checkDepth } from './input-limits.ts';
import type { JsonSchema } from './json-schema.ts';
import type { RawArguments } from './tool.ts';
import { findChoice } from './usual-words.ts';

const DECIMAL = /^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i;

function snakeCase(name: string): string {
  return name
    .trim()
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[ -]/g, '_')
    .toLowerCase();
}

/** Respells names in snake_case and drops null and empty text, which models send for "not given". */
export function withSnakeCaseNames(raw: RawArguments): RawArguments {
  const renamed = new Map<string, unknown>();
  for (const [given, value] of Object.entries(raw)) {
    if (value === null || value === undefined || value === '') continue;
    const name = snakeCase(given);
    if (renamed.has(name)) throw invalidInput(`${quote(name, 60)} is given twice, in two spellings. Keep one.`);
    renamed.set(name, value);
  }
  return Object.fromEntries(renamed);
}

/** Some clients send an object or a list as a JSON string. */
export function fromJsonText(value: unknown, name: string): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  let parsed: unknown;
  try {
    parsed = JSON.parse(value);
  } catch (error) {
    throw invalidInput(`${name} is not valid JSON: ${quote(messageOf(error))}.`);
  }
  checkDepth(parsed, name);
  return parsed;
}

/** The keys of a map are data, so only its values are converted. */
function coerceMap(map: RawArguments, { additionalProperties }: JsonSchema, path: string): RawArguments {
  const entries = Object.entries(map).map(([key, item]) => [key, coerce(item, additionalProperties, `${path}.${key}`)]);
  return Object.fromEntries(entries);
}

function adviceOn(name: string, properties: NonNullable<JsonSchema['properties']>): string {
  const holds = (schema: JsonSchema | boolean) =>
    typeof schema === 'object' && Object.hasOwn(schema.properties ?? {}, name);
  const [owner] = Object.entries(properties).find(([, schema]) => holds(schema)) ?? [];
  return owner ? `Did you mean "${owner}.${name}"?` : suggest(name, Object.keys(properties));
}

function coerceObject(value: unknown, schema: JsonSchema, path: string): unknown {
  const { properties } = schema;
  if (!isRecord(value)) return value;
  checkCount(Object.keys(value), path);
  if (!properties || Object.keys(properties).length === 0) return coerceMap(value, schema, path);
  const entries = Object.entries(withSnakeCaseNames(value)).map(([name, item]) => {
    const itemPath = path ? `${path}.${name}` : name;
    if (Object.hasOwn(properties, name)) return [name, coerce(item, properties[name], itemPath)];
    if (schema.additionalProperties) return [name, item];
    throw invalidInput(`Unknown argument ${quote(itemPath, 80)}. ${adviceOn(name, properties)}`);
  });
  return Object.fromEntries(entries);
}

function coerceList(value: unknown, { items }: JsonSchema, path: string): unknown {
  const itemSchema = Array.isArray(items) ? undefined : items;
  const list = Array.isArray(value) ? value : typeof value === 'string' ? value.split(/ ?, ?/) : [value];
  checkCount(list, path);
  return list.map((item, index) => coerce(item, itemSchema, `${path}.${index}`));
}

function coerceText(value: unknown, schema: JsonSchema): unknown {
  // A larger number has already lost digits, and as an id it would name something else.
  const text = Number.isSafeInteger(value) ? String(value) : value;
  if (typeof text !== 'string' || !schema.enum || schema.enum.includes(text)) return text;
  return findChoice(text, schema.enum.map(String)) ?? text;
}

function coerceNumber(value: unknown, path: string): unknown {
  if (typeof value !== 'string') return value;
  const text = path.endsWith('_pct') ? value.replace(/%$/, '') : value;
  return DECIMAL.test(text) ? Number(text) : value;
}

/** Converts a value to the type that its schema asks for wherever the meaning is plain, and leaves the rest to zod. */
export function coerce(value: unknown, schema: JsonSchema | boolean | undefined, path = ''): unknown {
  if (typeof schema !== 'object') return value;
  switch (schema.type) {
    case 'object':
      return coerceObject(fromJsonText(value, path), schema, path);
    case 'array':
      return coerceList(fromJsonText(value, path), schema, path);
    case 'string':
      return coerceText(value, schema);
    case 'number':
    case 'integer':
      return coerceNumber(value, path);
    case 'boolean':
      return typeof value === 'string' && /^(true|false)$/i.test(value) ? /^t/i.test(value) : value;
    default:
      return value;
  }
}

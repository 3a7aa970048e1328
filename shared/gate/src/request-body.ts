import { isRecord } from '@marketglass/core/collections';
import type { BodyRule } from '@marketglass/core/route';

type Field = [name: string, value: unknown];

function jsonFields(body: string): Field[] | undefined {
  try {
    const parsed: unknown = JSON.parse(body);
    // Parsing keeps only the last copy of a repeated key, and the venue might obey the first. So the body must be
    // exactly what JSON.stringify writes.
    return isRecord(parsed) && JSON.stringify(parsed) === body ? Object.entries(parsed) : undefined;
  } catch {
    return undefined;
  }
}

function formFields(body: string): Field[] | undefined {
  const fields = [...new URLSearchParams(body)];
  return new Map(fields).size === fields.length ? fields : undefined;
}

/** The top-level fields of a body, or undefined if the body is not in the format or repeats a field. */
export function bodyFields(body: string, format: BodyRule['format']): Field[] | undefined {
  return format === 'json' ? jsonFields(body) : formFields(body);
}

/** Whether a body holds every fixed field of the rule, and nothing that the rule does not list. */
export function obeysRule(body: string | undefined, rule: BodyRule | undefined): boolean {
  if (!rule) return !body;
  const { format, fixed = {}, fields: allowed } = rule;
  const fields = body ? bodyFields(body, format) : [];
  if (!fields) return false;
  const isAllowed = ([name, value]: Field) =>
    Object.hasOwn(fixed, name) ? fixed[name] === value : allowed.includes(name);
  return fields.every(isAllowed) && Object.keys(fixed).every((name) => fields.some(([sent]) => sent === name));
}

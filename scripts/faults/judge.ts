import { isRecord } from '@marketglass/core/collections';
import { ERROR_META_KEY, textOf } from '@marketglass/toolkit/result';
import type { CallToolResult } from '@modelcontextprotocol/client';

/** A result as `path -> value`, with each table cell under its row and column name. */
export type Facts = Map<string, unknown>;

export interface Verdict {
  outcome: 'right' | 'right with blanks' | 'marked incomplete' | 'coded error' | 'wrong';
  problem?: string;
}

function* flatten(value: unknown, path: string): Generator<[string, unknown]> {
  const { columns, rows } = isRecord(value) ? value : { columns: undefined, rows: undefined };
  if (Array.isArray(columns) && Array.isArray(rows)) {
    const named = (row: unknown[]) => Object.fromEntries(columns.map((name, index) => [name, row[index]]));
    yield* flatten(rows.map(named), path);
  } else if (typeof value === 'object' && value !== null) {
    if (Array.isArray(value)) yield [`${path}.length`, value.length];
    for (const [key, inner] of Object.entries(value)) yield* flatten(inner, `${path}.${key}`);
  } else if (value !== null) yield [path, value];
}

export const factsOf = (result: CallToolResult): Facts => new Map(flatten(result.structuredContent, ''));

export function differences(a: Facts, b: Facts): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((path) => a.get(path) !== b.get(path));
}

export interface Truth {
  facts: Facts;
  /** Paths that differ between two healthy runs, such as a run's id. */
  varying: string[];
}

function warningsIn(facts: Facts): unknown[] {
  return [...facts].filter(([path]) => /^\.warnings\.\d/.test(path)).map(([, text]) => text);
}

/** `mayBlank` is set when the venue withheld a field: null, `unknown_…` or a trigger of no stated kind is then the honest value. */
export function judge(result: CallToolResult, truth: Truth, keys: string[], mayBlank: boolean): Verdict {
  const text = textOf(result);
  if (keys.some((key) => text.includes(key))) return { outcome: 'wrong', problem: 'leaks a key' };
  if (result.isError) {
    const error = result._meta?.[ERROR_META_KEY];
    return isRecord(error) && error.code !== 'internal'
      ? { outcome: 'coded error' }
      : { outcome: 'wrong', problem: text };
  }
  const facts = factsOf(result);
  const changed = differences(facts, truth.facts).filter((path) => !truth.varying.includes(path));
  if (changed.length === 0) return { outcome: 'right' };
  const known = warningsIn(truth.facts);
  const hasNewWarning = warningsIn(facts).some((warning) => !known.includes(warning));
  if (hasNewWarning || (facts.get('.complete') === false && truth.facts.get('.complete') !== false)) {
    return { outcome: 'marked incomplete' };
  }
  const isBlank = (path: string) =>
    !path.endsWith('_cursor') && /^(undefined$|(stop_)?unknown|trigger_)/.test(String(facts.get(path)));
  const wrong = changed.find((path) => !mayBlank || !isBlank(path));
  if (wrong === undefined) return { outcome: 'right with blanks' };
  return { outcome: 'wrong', problem: `${wrong} is ${facts.get(wrong)}, not ${truth.facts.get(wrong)}`.slice(0, 300) };
}

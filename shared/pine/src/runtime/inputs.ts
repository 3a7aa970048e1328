import { invalidInput } from '@marketglass/core/errors';
import { mapSteadily } from '@marketglass/core/shapes';
import type { CheckedScript } from '../check/check.ts';
import { constant, SOURCES } from '../check/tree.ts';
import { VOID } from '../check/types.ts';
import { nearestName } from '../check/unknown.ts';
import type { Input, InputValue, InputValues } from '../script.ts';
import { quote } from '../syntax/position.ts';
import { compileConstants } from './constants.ts';

/** Returns a function that numbers each name that it has been given before. */
export function uniqueNamer(): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    let unique = name;
    while (counts.has(unique)) {
      counts.set(name, counts.get(name)! + 1);
      unique = `${name} ${counts.get(name)}`;
    }
    counts.set(unique, 1);
    return unique;
  };
}

type Evaluated = [
  InputValue | null,
  string | null | undefined,
  InputValue[] | undefined,
  number | undefined,
  number | undefined,
];

export function describeInputs({ inputs, version }: CheckedScript): Input[] {
  const parts = inputs.map((input) =>
    [input.default, input.title, input.options, input.min, input.max].map(
      (node) => node ?? constant(undefined, VOID, input.at),
    ),
  );
  const values = compileConstants(parts.flat(), version, false)([]);
  const idFor = uniqueNamer();
  return inputs.map(({ type, variable, at }, index) => {
    const count = parts[index]!.length;
    const [value, given, options, min, max] = values.slice(index * count, (index + 1) * count) as Evaluated;
    const title = given || undefined;
    const id = idFor(variable ?? title ?? 'input');
    const choices = type === 'source' ? SOURCES : options;
    return { id, title, variable, type, default: value ?? '', options: choices, min, max, line: at.line };
  });
}

function problemWith({ type, options, min, max }: Input, value: InputValue): string | undefined {
  if (options && !options.includes(value)) return `one of ${options.slice(0, 40).join(', ')}`;
  if (type === 'bool') return typeof value === 'boolean' ? undefined : 'true or false';
  if (!['int', 'float', 'time', 'color'].includes(type)) return typeof value === 'string' ? undefined : 'a string';
  if (typeof value !== 'number' || !Number.isFinite(value)) return 'a number';
  if (type !== 'float' && !Number.isInteger(value)) return 'a whole number';
  if (min !== undefined && value < min) return `at least ${min}`;
  return max !== undefined && value > max ? `at most ${max}` : undefined;
}

/** Each input's value, in the script's order. */
export function readInputs(inputs: readonly Input[], given: InputValues): InputValue[] {
  const ids = new Set(inputs.map((input) => input.id));
  const unknown = Object.keys(given).find((id) => !ids.has(id));
  if (unknown !== undefined)
    throw invalidInput(`The script has no input ${quote(unknown)}. ${nearestName(unknown, [...ids])}`);
  return mapSteadily(inputs, (input) => {
    const value = Object.hasOwn(given, input.id) ? given[input.id]! : input.default;
    const problem = Object.is(value, input.default) ? undefined : problemWith(input, value);
    if (problem) throw invalidInput(`The input ${quote(input.id)} (line ${input.line}) must be ${problem}.`);
    return value;
  });
}

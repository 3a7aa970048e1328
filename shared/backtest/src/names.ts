import { invalidInput } from '@marketglass/core/errors';
import { normalizeName, suggest } from '@marketglass/core/names';
import { quote } from '@marketglass/core/secrets';

/** Other spellings, by the name that they stand for. */
export type Aliases = Readonly<Record<string, readonly string[]>>;

export function findName<Name extends string>(given: string, valid: readonly Name[], aliases: Aliases = {}) {
  const matches = (spelling: string) => normalizeName(spelling) === normalizeName(given);
  return valid.find(matches) ?? valid.find((name) => aliases[name]?.some(matches));
}

/** The valid name that `given` spells, or an error that lists them all. */
export function readName<Name extends string>(what: string, given: string, valid: readonly Name[], aliases?: Aliases) {
  const name = findName(given, valid, aliases);
  if (name === undefined) throw invalidInput(`Unknown ${what} ${quote(given, 60)}. ${suggest(given, valid)}`);
  return name;
}

/** A finite number, or text that spells one. */
export function asNumber(value: unknown): number | undefined {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

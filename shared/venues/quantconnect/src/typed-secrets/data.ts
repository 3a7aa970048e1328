import { isRecord } from '@marketglass/core/collections';
import { isSecretValue, secrecyOf } from './names.ts';
import { HIDDEN, hideSecrets } from './text.ts';

/** The maps whose keys are chosen by users. Elsewhere a field named `key` is QuantConnect's, and no secret. */
const NAMED_BY_USERS = /^(parameters|parameter-?set|(runtime-?)?statistics|charts|series)$/i;

function underName(name: unknown, value: unknown): unknown {
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  const secrecy = secrecyOf(String(name));
  return secrecy && isSecretValue(secrecy, String(value)) ? HIDDEN : value;
}

/** A project's parameters come as a list of pairs, and all others as a map. */
function hideByName(map: object): object {
  if (!Array.isArray(map)) {
    return Object.fromEntries(Object.entries(map).map(([name, value]) => [hideSecrets(name), underName(name, value)]));
  }
  return map.map((pair: unknown) => {
    if (!isRecord(pair)) return pair;
    const name = pair.key ?? pair.name ?? pair.Key ?? pair.Name;
    const hidden = Object.entries(pair).map(([field, value]) => [
      field,
      /^value$/i.test(field) ? underName(name, value) : value,
    ]);
    return Object.fromEntries(hidden);
  });
}

/**
 * Hides the secrets in every text of parsed JSON, in place. Replies, files and shared cache entries pass through here
 * as they enter, so that no tool, filter or cache ever holds one. It does not recurse, since deep nesting could overflow the stack.
 */
export function hideSecretsIn<Data>(data: Data): Data {
  const root = { data };
  const pending: object[] = [root];
  const visit = (holder: Record<string, unknown>, key: string | number) => {
    const value = holder[key];
    if (typeof value === 'string') {
      const shown = hideSecrets(value);
      if (shown !== value) holder[key] = shown;
    } else if (typeof value === 'object' && value !== null) {
      const inner = typeof key === 'string' && NAMED_BY_USERS.test(key) ? hideByName(value) : value;
      if (inner !== value) holder[key] = inner;
      pending.push(inner);
    }
  };
  for (let next = pending.pop(); next; next = pending.pop()) {
    const holder = next as Record<string, unknown>;
    if (Array.isArray(next)) for (let index = 0; index < next.length; index++) visit(holder, index);
    else for (const key in holder) visit(holder, key);
  }
  return root.data;
}

// A run names the same few securities, tags and messages on every row. The rows share one copy of each.
export const MAX_INTERNED = 10_000;
export const MAX_KEY_LENGTH = 200;

/** Gives the value that was first made for a key. It forgets them all when full, which only costs a second copy. */
export function interner<Value>() {
  const known = new Map<string, Value>();
  return (key: string, make: () => Value): Value => {
    const found = known.get(key);
    if (found !== undefined) return found;
    const value = make();
    if (known.size === MAX_INTERNED) known.clear();
    if (key.length <= MAX_KEY_LENGTH) known.set(key, value);
    return value;
  };
}

const texts = interner<string>();

export const interned = <Text extends string | null>(text: Text) => (text && texts(text, () => text)) as Text;

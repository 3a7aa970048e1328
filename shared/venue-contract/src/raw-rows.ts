/** Where the rows are in the text of a venue's reply. */
export interface RawRows {
  read(text: string): unknown[];
  /** The same reply with `rows` in place of its own. The suite also passes values that are not lists. */
  write(text: string, rows: unknown): string;
}

type Holder = Record<string, unknown>;

/** The rows of a JSON reply, by the keys that lead to them. They may be a list, or the values of an object. */
export function rowsAt(...keys: string[]): RawRows {
  const path = ['body', ...keys];
  const lastKey = path.at(-1) as string;
  function open(text: string) {
    const root: Holder = { body: JSON.parse(text) };
    const holder = path.slice(0, -1).reduce((outer, key) => outer[key] as Holder, root);
    return { root, holder, rows: (holder[lastKey] ?? []) as object };
  }
  return {
    read: (text) => Object.values(open(text).rows),
    write(text, newRows) {
      const { root, holder, rows } = open(text);
      const names = Object.keys(rows);
      const isKeyed = Array.isArray(newRows) && !Array.isArray(rows);
      holder[lastKey] = isKeyed ? Object.fromEntries(newRows.map((row, index) => [names[index], row])) : newRows;
      return JSON.stringify(root.body) ?? '';
    },
  };
}

export type Random = () => number;

type Container = Record<string, unknown>;

export function pick<T>(items: readonly T[], random: Random): T | undefined {
  return items[Math.floor(random() * items.length)];
}

const isContainer = (value: unknown): value is Container => typeof value === 'object' && value !== null;

/** Users name their keys and values, so a changed entry is a different answer that no client could tell from the true one. */
const FREE_TEXT_MAP = /^(parameterSet|parameters|statistics|runtimeStatistics)$/;

/** Walks down at random, so that an envelope's few fields are hit as well as the many in its rows. */
function randomField(root: Container, random: Random) {
  const path: string[] = [];
  for (let parent = root; ; ) {
    const keys = Object.keys(parent);
    const nested = keys.filter((key) => isContainer(parent[key]));
    const key = pick(nested.length > 0 && random() < 0.6 ? nested : keys, random);
    if (key === undefined) return undefined;
    path.push(key);
    const value = parent[key];
    if (!isContainer(value) || Object.keys(value).length === 0 || FREE_TEXT_MAP.test(key) || random() < 0.1) {
      return { parent, key, path: path.join('.') };
    }
    parent = value;
  }
}

/** An id, a checksum or a log line may be any text. */
const ANY_TEXT = /id$|md5$|^logs\./i;

/** Kraken Futures keys its wallets, and the coins of one, by names in lower case. Each is a row and not a field. */
const KEYED_ROW = /^accounts\.([a-z]\w*|cash\.balances\.\w+)$/;

/** A value that cannot be another spelling of this one. Some venues write an empty map as `[]`. */
function ofAnotherType(value: unknown, path: string, random: Random): unknown {
  const isNumeric =
    typeof value === 'number' || (typeof value === 'string' && Number.isFinite(Number.parseFloat(value)));
  const others = [
    ...(['true', 'false'].includes(String(value)) ? [] : [true]),
    ...((isNumeric && !ANY_TEXT.test(path)) || isContainer(value) ? ['n/a'] : []),
    ...(isContainer(value) ? [7] : [{ nested: {} }, [[]]]),
  ];
  return pick(others, random);
}

function addFields(value: unknown): void {
  if (!isContainer(value)) return;
  const children = Object.values(value);
  children.forEach(addFields);
  // In a map, such as statistics by name, a new key is new data and not a new field.
  const isMap = new Set(children.map((child) => typeof child)).size < 2;
  if (!Array.isArray(value) && !isMap) value.addedInNextRelease = { text: 'new', list: [1] };
}

/** Each changes a parsed body in place and says where, or gives undefined if it found nothing to change. */
export const MUTATIONS = {
  'wrong type'(body: Container, random: Random) {
    const field = randomField(body, random);
    if (field) field.parent[field.key] = ofAnotherType(field.parent[field.key], field.path, random);
    return field && `${field.path} = ${JSON.stringify(field.parent[field.key])}`;
  },
  'missing field'(body: Container, random: Random) {
    const field = randomField(body, random);
    // A row left out of a list is a different answer, which no client could tell from the true one.
    if (!field || Array.isArray(field.parent) || /^[A-Z]|[ -]|^[\da-f]+$/.test(field.key)) return undefined;
    if (KEYED_ROW.test(field.path)) return undefined;
    delete field.parent[field.key];
    return field.path;
  },
  'new fields'(body: Container) {
    addFields(body);
    return 'everywhere';
  },
};

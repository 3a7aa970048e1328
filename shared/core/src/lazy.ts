export interface Lazy<T> {
  (): Promise<T>;
  /** The value if it has been created, and otherwise undefined. For cleaning up without creating it. */
  ifStarted(): Promise<T | undefined>;
}

/** Runs `create` once, on first use. */
export function lazy<T>(create: () => Promise<T>): Lazy<T> {
  let value: Promise<T> | undefined;
  const get = () => {
    value ??= create();
    return value;
  };
  return Object.assign(get, { ifStarted: async () => value?.catch(() => undefined) });
}

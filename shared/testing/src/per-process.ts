/** Makes a value once in a process. A module's own variables would not do, since each test file loads modules afresh. */
export function perProcess<Value>(name: string, create: () => Value): Value {
  const values = globalThis as Record<symbol, Value | undefined>;
  const key = Symbol.for(`marketglass.testing.${name}`);
  values[key] ??= create();
  return values[key];
}

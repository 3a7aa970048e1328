import type { Exchange } from 'ccxt';

type Method = (...args: unknown[]) => unknown;

/** A path parameter is signed as this word and its name, so that it can be found in the URL. */
const MARKER = /zzparam([a-z\d]+)zz/gi;
const RAW_METHOD = /^\w+\(params = \{\}\) \{\s*return this\.request\(/;
const CALL_OR_NAME = /this\.(\w+)\(|'(\w+(?:Get|fetch)\w*|fetch\w+)'/g;

function methodOf(exchange: object, name: string): Method | undefined {
  const member: unknown = Reflect.get(exchange, name);
  return typeof member === 'function' ? (member as Method) : undefined;
}

/** Every version of a method, since a subclass may pass the call on to its parent's. */
function sourcesOf(exchange: object, name: string): string[] {
  const parent: object | null = Object.getPrototypeOf(exchange);
  const own = Object.hasOwn(exchange, name) ? methodOf(exchange, name) : undefined;
  const inherited = () => (parent ? sourcesOf(parent, name) : []);
  if (!own) return inherited();
  return String(own).includes(`super.${name}(`) ? [String(own), ...inherited()] : [String(own)];
}

/** The source of each method that `roots` can reach, by name. It follows calls, and names written as text. */
export function reachableMethods(exchange: Exchange, roots: readonly string[], skipped: readonly string[] = []) {
  const sources = new Map<string, string>();
  const visit = (name: string) => {
    if (sources.has(name) || skipped.includes(name) || !methodOf(exchange, name)) return;
    const source = sourcesOf(exchange, name).join('\n');
    sources.set(name, source);
    if (RAW_METHOD.test(source)) return;
    const code = source.replace(/^\s*\/\/.*$/gm, '');
    for (const [, called, quoted] of code.matchAll(CALL_OR_NAME)) visit(called ?? quoted ?? '');
  };
  for (const root of roots) visit(root);
  return sources;
}

/** The address of a raw method, with `{name}` for each parameter. Undefined unless it is a GET that needs no key. */
export function publicAddressOf(exchange: Exchange, name: string): { origin: string; path: string } | undefined {
  const method = methodOf(exchange, name);
  if (!method || !RAW_METHOD.test(String(method))) return undefined;
  const [path, section, verb] = method.call({ request: (...args: unknown[]) => args }) as [string, string[], string];
  if (verb !== 'GET' || /private/i.test(String(section))) return undefined;
  const names = [...path.matchAll(/\{([\w-]+)\}/g)].map(([, parameter = '']) => parameter);
  const markers = names.map((parameter) => [parameter, `zzparam${parameter.replace(/[\W_]/g, '')}zz`]);
  try {
    const url = new URL(String(exchange.sign(path, section, verb, Object.fromEntries(markers)).url));
    return { origin: url.origin, path: url.pathname.replace(MARKER, '{$1}') };
  } catch (error) {
    if (error instanceof Error && error.name === 'AuthenticationError') return undefined;
    throw error;
  }
}

export const FLAGS = {
  demo: { type: 'boolean', help: 'Use the simulated venue: no key, no network' },
  'allow-dir': { type: 'string', multiple: true, value: 'DIR', help: 'A folder that tools may read; repeatable' },
  'data-dir': { type: 'string', value: 'DIR', help: 'Where data is kept (default: your cache folder), or "off"' },
  'max-risk': { type: 'string', value: 'RISK', help: 'With "read", hide and refuse execute tools' },
  policy: { type: 'string', value: 'FILE', help: 'Enforce this JSON policy in place of the default one' },
  'prefix-tools': { type: 'boolean', help: "Put the server's name before each tool's name that lacks it" },
  'audit-log': { type: 'string', value: 'TARGET', help: 'A file, "stderr" (the default with --http) or "off"' },
  'max-calls': { type: 'string', value: 'N', help: 'The most calls in flight at once (default 256)' },
  threads: { type: 'string', value: 'N', help: 'Threads that compute at once (default: one a core, up to 8)' },
  http: { type: 'string', value: 'PORT', help: 'Serve Streamable HTTP at /mcp in place of stdio, or "off"' },
  host: { type: 'string', value: 'HOST', help: 'The address to listen on (default 127.0.0.1); any other needs tokens' },
  'allow-host': { type: 'string', multiple: true, value: 'NAME', help: 'A name that clients reach it by; repeatable' },
  'allow-origin': { type: 'string', multiple: true, value: 'NAME', help: 'A host whose pages may call it; repeatable' },
  'jwt-issuer': { type: 'string', value: 'URL', help: 'Accept JWTs from this issuer' },
  'jwt-audience': { type: 'string', value: 'URL', help: "This server's public /mcp address, which JWTs must name" },
  'jwks-url': { type: 'string', value: 'URL', help: "The issuer's keys (default: found by discovery)" },
  json: { type: 'boolean', help: 'Print JSON, with every digit, in place of tables' },
  report: { type: 'string', value: 'FILE.html', help: 'With "call", save the figure as an interactive page' },
  clear: { type: 'boolean', help: 'With "cache", empty the disk store' },
  format: { type: 'string', value: 'FORMAT', help: 'The gateway that "policy" writes for' },
  client: { type: 'string', value: 'CLIENT', help: 'The client that "config" writes for' },
} as const;

export type Flag = keyof typeof FLAGS;

/** The flags that decide which tools there are, and their names. */
export const POLICY_FLAGS: Flag[] = ['max-risk', 'policy', 'prefix-tools'];
/** The flags of a server on stdio, which is how a client or a gateway starts one. */
export const SERVER_FLAGS: Flag[] = [
  ...POLICY_FLAGS,
  'demo',
  'allow-dir',
  'data-dir',
  'audit-log',
  'max-calls',
  'threads',
];
export const HTTP_FLAGS: Flag[] = ['host', 'allow-host', 'allow-origin', 'jwt-issuer', 'jwt-audience', 'jwks-url'];

export const variableOf = (flag: string) => `MARKETGLASS_${flag.toUpperCase().replaceAll('-', '_')}`;

/** Secrets, which have no flag because other users of a machine can read its command lines. */
export const SECRET_VARIABLES = [
  { name: 'MARKETGLASS_TOKENS', description: 'Bearer tokens for HTTP, as NAME:RISK:TOKEN entries', secret: true },
  { name: 'MARKETGLASS_REDIS_URL', description: 'A Redis through which replicas share limits and cache', secret: true },
] as const;

import { statSync } from 'node:fs';
import { delimiter } from 'node:path';
import { parseArgs } from 'node:util';
import { invalidInput } from '@marketglass/core/errors';
import { normalizeName } from '@marketglass/core/names';
import { type Environment, Settings } from '@marketglass/core/settings';
import { RISKS } from '../risk.ts';
import { FLAGS, type Flag, variableOf } from './flags.ts';

export const DEFAULT_MAX_CALLS = 256;

export interface JwtOptions {
  issuer: string;
  audience: string;
  /** Undefined if it is to be discovered. */
  jwksUrl: string | undefined;
}

export type Options = ReturnType<typeof readOptions>;

/** The choice that a flag names, in any letter case. */
export function readChoice<Choice>(flag: Flag, text: string | undefined, choices: Record<string, Choice>): Choice {
  const match = Object.entries(choices).find(([name]) => normalizeName(name) === normalizeName(text ?? ''));
  if (match) return match[1];
  const given = text === undefined ? '' : `, not "${text}"`;
  throw invalidInput(`--${flag} takes one of ${Object.keys(choices).join(', ')}${given}.`);
}

function readInteger(flag: Flag, text: string, min: number): number {
  if (/^\d{1,5}$/.test(text) && Number(text) >= min && Number(text) <= 65_535) return Number(text);
  throw invalidInput(`--${flag} takes a number from ${min} to 65535, not "${text}".`);
}

function checkFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  throw invalidInput(`--allow-dir takes a folder, and "${path}" is not one.`);
}

function readJwt(issuer?: string, audience?: string, jwksUrl?: string): JwtOptions | undefined {
  if (!issuer && !audience && !jwksUrl) return undefined;
  if (!issuer || !audience) throw invalidInput('To accept JWTs, give both --jwt-issuer and --jwt-audience.');
  return { issuer, audience, jwksUrl };
}

function checkRedisUrl(url: string | undefined): string | undefined {
  if (url === undefined || /^rediss?:$/.test(URL.parse(url)?.protocol ?? '')) return url;
  throw invalidInput('MARKETGLASS_REDIS_URL must be a redis:// or rediss:// URL.');
}

const isFlag = (name: string): name is Flag => Object.hasOwn(FLAGS, name);

/** A flag wins over its variable. */
export function readOptions(args: string[], environment: Environment) {
  const { values, positionals, tokens } = parseArgs({
    args,
    tokens: true,
    allowPositionals: true,
    options: { ...FLAGS, help: { type: 'boolean', short: 'h' }, version: { type: 'boolean' } },
  });
  const settings = new Settings(environment);
  const text = (flag: Flag) => values[flag]?.toString() || settings.text(variableOf(flag));
  const isOn = (flag: Flag) => values[flag] === true || settings.flag(variableOf(flag));
  const list = (flag: Extract<Flag, `allow-${string}`>, separator: string) =>
    values[flag] ??
    text(flag)
      ?.split(separator)
      .map((item) => item.trim())
      .filter(Boolean) ??
    [];
  const port = text('http') === 'off' ? undefined : text('http');
  const threads = text('threads');
  const servesHttp = port !== undefined && positionals.length === 0;
  return {
    /** The command and its operands. */
    words: positionals,
    givenFlags: tokens.flatMap((token) =>
      token.kind === 'option' && isFlag(token.name) ? [{ name: token.name, value: token.value }] : [],
    ),
    help: values.help ?? false,
    version: values.version ?? false,
    demo: isOn('demo'),
    allowDirs: [...(positionals[0] === 'call' ? ['.'] : []), ...list('allow-dir', delimiter).map(checkFolder)],
    /** Undefined for the user's cache folder. */
    dataDir: text('data-dir')?.replace(/^off$/i, 'off'),
    maxRisk: readChoice(
      'max-risk',
      text('max-risk') ?? 'execute',
      Object.fromEntries(RISKS.map((risk) => [risk, risk])),
    ),
    policyFile: text('policy'),
    prefixTools: isOn('prefix-tools'),
    auditLog: text('audit-log') ?? (servesHttp ? 'stderr' : 'off'),
    maxCalls: readInteger('max-calls', text('max-calls') ?? String(DEFAULT_MAX_CALLS), 1),
    threads: threads === undefined ? undefined : readInteger('threads', threads, 1),
    httpPort: port === undefined ? undefined : readInteger('http', port, 0),
    host: text('host') ?? '127.0.0.1',
    allowHosts: list('allow-host', ','),
    allowOrigins: list('allow-origin', ','),
    tokens: settings.secretText('MARKETGLASS_TOKENS'),
    jwt: readJwt(text('jwt-issuer'), text('jwt-audience'), text('jwks-url')),
    redisUrl: checkRedisUrl(settings.secretText('MARKETGLASS_REDIS_URL') || undefined),
    json: isOn('json'),
    report: text('report'),
    clear: isOn('clear'),
    format: text('format'),
    client: text('client'),
  };
}

/** Refuses any flag but those that `user` obeys. Variables are not checked, since one environment serves every command. */
export function refuseOtherFlags({ givenFlags }: Options, obeyed: readonly Flag[], user: string): void {
  const other = givenFlags.find(({ name }) => !obeyed.includes(name));
  if (!other) return;
  const list = obeyed.map((flag) => `--${flag}`).join(', ');
  throw invalidInput(`--${other.name} has no effect on ${user}, which takes ${list}.`);
}

import { statSync } from 'node:fs';
import { delimiter } from 'node:path';
import { parseArgs } from 'node:util';
import { invalidInput } from '@marketglass/core/errors';
import { type Environment, Settings } from '@marketglass/core/settings';
import { RISKS, type Risk } from '../risk.ts';

export const FLAGS = {
  demo: { type: 'boolean', help: 'Use the simulated venue: no key, no network' },
  http: { type: 'string', value: 'PORT', help: 'Serve Streamable HTTP at /mcp in place of stdio' },
  host: { type: 'string', value: 'HOST', help: 'The address to listen on (default 127.0.0.1)' },
  'allow-dir': { type: 'string', multiple: true, value: 'DIR', help: 'A folder that tools may read; repeatable' },
  'max-risk': { type: 'string', value: 'RISK', help: 'With "read", hide and refuse execute tools' },
  policy: { type: 'string', value: 'FILE', help: 'Enforce this JSON policy in place of the default one' },
  json: { type: 'boolean', help: 'Print JSON in place of tables' },
} as const;

type Flag = keyof typeof FLAGS;

export interface Options {
  /** The command and its operands. */
  words: string[];
  help: boolean;
  version: boolean;
  demo: boolean;
  httpPort: number | undefined;
  host: string;
  allowDirs: string[];
  maxRisk: Risk;
  policyFile: string | undefined;
  json: boolean;
}

export const variableOf = (flag: string) => `MARKETGLASS_${flag.toUpperCase().replaceAll('-', '_')}`;

function readPort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw invalidInput(`--http takes a port from 0 to 65535, not "${text}".`);
}

function readRisk(text: string): Risk {
  const risk = RISKS.find((candidate) => candidate === text.toLowerCase());
  if (risk) return risk;
  throw invalidInput(`--max-risk takes ${RISKS.join(' or ')}, not "${text}".`);
}

function checkFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  throw invalidInput(`--allow-dir takes a folder, and "${path}" is not one.`);
}

/** A flag wins over its variable. */
export function readOptions(args: string[], environment: Environment): Options {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { ...FLAGS, help: { type: 'boolean', short: 'h' }, version: { type: 'boolean' } },
  });
  const settings = new Settings(environment);
  const text = (flag: Flag) => values[flag]?.toString() ?? settings.text(variableOf(flag));
  const isOn = (flag: Flag) => values[flag] === true || settings.flag(variableOf(flag));
  const port = text('http');
  const allowDirs = values['allow-dir'] ?? text('allow-dir')?.split(delimiter).filter(Boolean) ?? [];
  return {
    words: positionals,
    help: values.help ?? false,
    version: values.version ?? false,
    demo: isOn('demo'),
    httpPort: port === undefined ? undefined : readPort(port),
    host: text('host') ?? '127.0.0.1',
    allowDirs: [...allowDirs.map(checkFolder), ...(positionals[0] === 'call' ? ['.'] : [])],
    maxRisk: readRisk(text('max-risk') ?? 'execute'),
    policyFile: text('policy'),
    json: isOn('json'),
  };
}

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Variable } from '@marketglass/core/settings';
import { Settings } from '@marketglass/core/settings';
import type { App } from '../app.ts';
import { SECRET_VARIABLES } from '../cli/flags.ts';
import { DEFAULT_MAX_CALLS, type Options } from '../cli/options.ts';

/** How another program starts this server as it was started here. */
export interface Launch {
  command: string;
  args: string[];
  /** To be passed on by name. Their values are never read here, since the output may end up in a chat or a repository. */
  variables: Variable[];
}

export const isAuditFile = (target: string) => target !== 'off' && target !== 'stderr';

/** Paths are absolute, since a client has its own working folder. */
export function flagsOf(options: Options): string[] {
  const { demo, maxRisk, policyFile, auditLog, maxCalls, threads, allowDirs, dataDir } = options;
  return [
    ...(demo ? ['--demo'] : []),
    ...(maxRisk === 'read' ? ['--max-risk', maxRisk] : []),
    ...(options.prefixTools ? ['--prefix-tools'] : []),
    ...(policyFile ? ['--policy', resolve(policyFile)] : []),
    ...(auditLog === 'off' ? [] : ['--audit-log', isAuditFile(auditLog) ? resolve(auditLog) : auditLog]),
    ...(maxCalls === DEFAULT_MAX_CALLS ? [] : ['--max-calls', String(maxCalls)]),
    ...(threads ? ['--threads', String(threads)] : []),
    ...allowDirs.flatMap((folder) => ['--allow-dir', resolve(folder)]),
    ...(dataDir ? ['--data-dir', /^(off|~)$|^~[\\/]/.test(dataDir) ? dataDir : resolve(dataDir)] : []),
  ];
}

/** The venue's keys, and Redis if it is in use. */
export function variablesOf({ manifest, options }: App): Variable[] {
  const keys = options.demo ? [] : manifest.variables.filter(({ secret, required }) => secret || required);
  const redis = SECRET_VARIABLES.filter(({ name }) => options.redisUrl && name === 'MARKETGLASS_REDIS_URL');
  return [...keys, ...redis];
}

/** This module is bundled into its server's dist folder, and any other server is in a folder beside that server's. */
export function builtFileOf(server: string, file: string): string {
  const nearby = (path: string) => fileURLToPath(new URL(path, import.meta.url));
  const isOwn = JSON.parse(readFileSync(nearby('manifest.json'), 'utf8')).name === server;
  return nearby(isOwn ? file : `../../${server}/dist/${file}`);
}

export function launchOf(app: App): Launch {
  const settings = new Settings(app.environment);
  // A key that this shell keeps in a file is passed on in that form.
  const inUsedForm = (variable: Variable): Variable => {
    const name = `${variable.name}_FILE`;
    const isInFile = variable.secret && !settings.text(variable.name) && settings.text(name);
    return isInFile ? { name, description: `The file that holds ${variable.name}` } : variable;
  };
  const variables = variablesOf(app).map(inUsedForm);
  return {
    command: process.execPath,
    args: [builtFileOf(app.manifest.name, 'main.js'), ...flagsOf(app.options)],
    variables: [...new Map(variables.map((variable) => [variable.name, variable])).values()],
  };
}

/** Some readers fill in variables anywhere in their file, and would turn such a path into another. */
export function refuseMarks(paths: string[], marks: string[], reader: string): void {
  for (const path of paths) {
    const mark = marks.find((candidate) => path.includes(candidate));
    if (mark) throw invalidInput(`${reader} would misread the "${mark}" in ${quote(path)}. Use a path without it.`);
  }
}

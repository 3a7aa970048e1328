import { existsSync, readFileSync } from 'node:fs';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { type App, createApp } from '../app.ts';
import { CLIENT_CONFIGS } from '../gateways/client-configs.ts';
import { builtFileOf, variablesOf } from '../gateways/launch.ts';
import { log } from '../log.ts';
import { readChoice } from './options.ts';
import { print } from './stdout.ts';

/** A server that is installed beside this one, with this one's flags. It is only described, and never loaded. */
function describeInstalled({ options, environment }: App, name: string): Promise<App> {
  const file = /^\w+$/.test(name) && builtFileOf(name, 'manifest.json');
  if (!file || !existsSync(file)) throw invalidInput(`No server ${quote(name, 40)} is installed beside this one.`);
  return createApp({
    manifest: JSON.parse(readFileSync(file, 'utf8')),
    loadDefinition: () => Promise.reject(new Error(`${name} is not this program`)),
    options: { ...options, prefixTools: true },
    environment,
  });
}

async function serversOf(app: App, others: string[]): Promise<App[]> {
  const names = new Set([app.manifest.name, ...others.map((name) => name.toLowerCase())]);
  if (names.size === 1) return [app];
  if (app.options.policyFile)
    throw invalidInput("A policy names one server's tools. Run config for that server alone.");
  return Promise.all([...names].map((name) => describeInstalled(app, name)));
}

export async function run(app: App, others: string[]): Promise<number> {
  const client = readChoice('client', app.options.client, CLIENT_CONFIGS);
  const servers = await serversOf(app, others);
  print(client.write(servers).trimEnd());
  const needsKeys = servers.some((server) => variablesOf(server).length > 0);
  log(`Add this to ${client.place}.${needsKeys ? ` ${client.keyAdvice}` : ''}`);
  return 0;
}

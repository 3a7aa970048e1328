import type { App } from '../app.ts';
import { CLIENT_CONFIGS } from '../gateways/client-configs.ts';
import { launchOf } from '../gateways/launch.ts';
import { log } from '../log.ts';
import { readChoice } from './options.ts';
import { print } from './print.ts';

export async function run({ manifest, options }: App): Promise<number> {
  const client = readChoice('client', options.client, CLIENT_CONFIGS);
  // Left blank, never filled from this shell: the snippet may end up in a chat or a repository.
  const env = Object.fromEntries(
    manifest.variables.filter(({ secret, required }) => secret || required).map(({ name }) => [name, '']),
  );
  print(client.write(manifest.name, { ...launchOf(options), ...(!options.demo && { env }) }).trimEnd());
  log(
    `Add this to ${client.place}.${options.demo ? '' : ' Fill in the keys, and keep that file out of version control.'}`,
  );
  return 0;
}

import type { App } from '../app.ts';
import { CLIENT_CONFIGS } from '../gateways/client-configs.ts';
import { launchOf } from '../gateways/launch.ts';
import { log } from '../log.ts';
import { readChoice } from './options.ts';
import { print } from './print.ts';

export async function run(app: App): Promise<number> {
  const client = readChoice('client', app.options.client, CLIENT_CONFIGS);
  const launch = launchOf(app);
  print(client.write(app.manifest.name, launch).trimEnd());
  log(`Add this to ${client.place}.${launch.variables.length > 0 ? ` ${client.keyAdvice}` : ''}`);
  return 0;
}

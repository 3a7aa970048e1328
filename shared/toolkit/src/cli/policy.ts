import type { App } from '../app.ts';
import { grantsOf } from '../gateways/grants.ts';
import { POLICY_FORMATS } from '../gateways/policy-formats.ts';
import { POLICY_FLAGS } from './flags.ts';
import { readChoice, refuseOtherFlags } from './options.ts';
import { print } from './stdout.ts';

export async function run(app: App): Promise<number> {
  const { options } = app;
  const { startsServer, write } = readChoice('format', options.format, POLICY_FORMATS);
  if (!startsServer) refuseOtherFlags(options, [...POLICY_FLAGS, 'format'], 'a policy that does not start the server');
  print(write(grantsOf(app), app).trimEnd());
  return 0;
}

import { invalidInput } from '@marketglass/core/errors';
import type { App } from '../app.ts';
import { POLICY_FORMATS } from '../gateways/policy-formats.ts';
import { LOCAL_CALLER } from '../policy/enforcer.ts';
import { POLICY_FLAGS } from './flags.ts';
import { readChoice, refuseOtherFlags } from './options.ts';
import { print } from './print.ts';

export async function run(app: App): Promise<number> {
  const { manifest, options } = app;
  const { startsServer, write } = readChoice('format', options.format, POLICY_FORMATS);
  if (!startsServer) refuseOtherFlags(options, [...POLICY_FLAGS, 'format'], 'a policy that does not start the server');
  const allowed = app.visibleTools(LOCAL_CALLER).flatMap((tool) => {
    const limits = app.enforcer.limitsOn(tool);
    return limits ? [{ name: tool.name, risk: tool.risk, limits }] : [];
  });
  // Some gateways read an empty allow-list as "allow everything".
  if (allowed.length === 0) throw invalidInput('These flags allow no tool, so there is no policy to write.');
  const refused = manifest.tools.map(({ name }) => name).filter((name) => !allowed.some((tool) => tool.name === name));
  print(write({ server: manifest.name, allowed, refused }, app).trimEnd());
  return 0;
}

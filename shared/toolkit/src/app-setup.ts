import type { Runtime } from '@marketglass/core/runtime';
import type { Environment } from '@marketglass/core/settings';
import type { Options } from './cli/options.ts';
import type { Manifest } from './manifest.ts';
import type { ServerDefinition } from './server.ts';

/** All that is needed to start a server. */
export interface AppSetup {
  manifest: Manifest;
  loadDefinition(): Promise<ServerDefinition>;
  /** The simulator's made-up keys, where the build has written them out. It is then loaded only for a request. */
  demoEnvironment?: Environment;
  options: Options;
  environment: Environment;
  /** For programs that embed a server, as the tests do. */
  overrides?: Partial<Pick<Runtime, 'simulatedVenue' | 'timing'>>;
}

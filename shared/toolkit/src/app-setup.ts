import type { Runtime } from '@marketglass/core/runtime';
import type { Environment } from '@marketglass/core/settings';
import type { Options } from './cli/options.ts';
import type { Manifest } from './manifest.ts';
import type { ServerDefinition } from './server.ts';

/** All that is needed to start a server. */
export interface AppSetup {
  manifest: Manifest;
  loadDefinition(): Promise<ServerDefinition>;
  options: Options;
  environment: Environment;
  /** For programs that embed a server, as the tests do. */
  overrides?: Partial<Pick<Runtime, 'simulatedVenue' | 'timing'>>;
}

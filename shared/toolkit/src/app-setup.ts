import type { Runtime } from '@marketglass/core/runtime';
import type { Environment } from '@marketglass/core/settings';
import type { Options } from './cli/options.ts';
import type { Manifest } from './manifest.ts';
import type { ServerDefinition } from './server.ts';
import type { Tool } from './tool.ts';

/** All that is needed to start a server. */
export interface AppSetup {
  manifest: Manifest;
  loadDefinition(): Promise<ServerDefinition>;
  /** In a built server, loads only the tools that have a recipe. */
  loadApart?(): Promise<readonly Tool<unknown>[]>;
  /** The simulator's made-up keys, where the build has written them out. It is then loaded only for a request. */
  demoEnvironment?: Environment;
  options: Options;
  environment: Environment;
  /** For programs that embed a server, as the tests do. */
  overrides?: Partial<Pick<Runtime, 'simulatedVenue' | 'timing'>>;
}

import type { AllowedFiles } from './allowed-files.ts';
import type { Environment, Settings } from './settings.ts';
import type { SharedStore } from './shared-store.ts';

export type SimulatedVenue = (request: Request) => Response | Promise<Response>;

/** Stands in for a venue under `--demo` and in tests. */
export interface Simulator {
  /** Made-up keys that the simulated venue accepts. They replace the whole real environment. */
  environment: Environment;
  venue: SimulatedVenue;
}

export interface Timing {
  /** A whole call, unless its tool sets its own. Under the 60 s at which MCP clients give up. */
  callMs: number;
  /** One venue request, its body included. */
  requestMs: number;
  /** The pause before a first retry; later pauses and polls are multiples of it. */
  backoffMs: number;
  /** The longest `Retry-After` that a call waits for. With a longer one it fails, and tells its caller when to retry. */
  longestWaitMs: number;
  /** The span over which a per-second limit is counted. Longer than a second, to allow for jitter on the way. */
  throttleWindowMs: number;
}

export const DEFAULT_TIMING: Timing = {
  callMs: 55_000,
  requestMs: 10_000,
  backoffMs: 250,
  longestWaitMs: 10_000,
  throttleWindowMs: 1100,
};

export interface DiskSettings {
  /** Undefined for the user's cache folder. */
  dataDir: string | undefined;
  /** Entries are found only under the scope that they were kept in. */
  scope: string;
  /** The same for backtest runs, whose keys name a caller but no server or address. */
  runScope: string;
  warn(message: string): void;
}

/** What a running server gives its adapters. */
export interface Runtime {
  settings: Settings;
  files: AllowedFiles;
  timing: Timing;
  demo: boolean;
  /** How many threads compute at once, if not one for each core. */
  threads?: number | undefined;
  /** Stands in for the network, beneath the gate. */
  simulatedVenue?: SimulatedVenue;
  /** Present when replicas share limits and cache. */
  sharedStore?: SharedStore;
  /** The same Redis, for the workers' queue, which needs a connection of its own. */
  redisUrl?: string | undefined;
  /** Present unless the disk store is off. */
  disk?: DiskSettings;
  onClose(cleanUp: () => void | Promise<void>): void;
}

/** Makes one `T` for each running server, on first use. */
export function perRuntime<T>(create: (runtime: Runtime) => T): (runtime: Runtime) => T {
  const instances = new WeakMap<Runtime, T>();
  return (runtime) => {
    const instance = instances.get(runtime) ?? create(runtime);
    instances.set(runtime, instance);
    return instance;
  };
}

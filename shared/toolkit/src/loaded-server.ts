import { AllowedFiles } from '@marketglass/core/allowed-files';
import { lazy } from '@marketglass/core/lazy';
import { DEFAULT_TIMING, type Runtime, type Simulator } from '@marketglass/core/runtime';
import { registerSecret } from '@marketglass/core/secrets';
import { Settings } from '@marketglass/core/settings';
import type { SharedStore } from '@marketglass/core/shared-store';
import type { AppSetup } from './app-setup.ts';
import { type GuardedTool, guardTool } from './boundary.ts';
import { diskSettingsOf } from './disk-settings.ts';
import type { ServerDefinition } from './server.ts';
import type { Tool } from './tool.ts';
import { hintRenamer } from './tool-names.ts';

/** A server with its code loaded and its adapter built. */
export interface LoadedServer {
  definition: ServerDefinition;
  venue: unknown;
  runtime: Runtime;
  tool(name: string): GuardedTool;
  close(): Promise<void>;
}

async function simulatorOf(server: ServerDefinition, { demoEnvironment }: AppSetup): Promise<Simulator> {
  const load = lazy(async () => (await server.loadSimulator()).createSimulator());
  if (!demoEnvironment) return load();
  return { environment: demoEnvironment, venue: async (request) => (await load()).venue(request) };
}

export async function loadServer(setup: AppSetup, sharedStore: SharedStore | undefined): Promise<LoadedServer> {
  const { loadDefinition, options, environment, overrides } = setup;
  const server = await loadDefinition();
  const demo = options.demo ? await simulatorOf(server, setup) : undefined;
  const cleanUps: (() => void | Promise<void>)[] = [];
  const runtime: Runtime = {
    settings: new Settings(demo?.environment ?? environment),
    files: new AllowedFiles(options.allowDirs),
    timing: DEFAULT_TIMING,
    demo: options.demo,
    threads: options.threads,
    simulatedVenue: demo?.venue,
    sharedStore,
    redisUrl: options.redisUrl,
    disk: diskSettingsOf(setup),
    onClose: (cleanUp) => void cleanUps.push(cleanUp),
    ...overrides,
  };
  // A key can turn up in a result, typed into a file or a tag, before any request has read it.
  for (const { name, secret } of server.variables) {
    if (secret) registerSecret(environment[name]?.trim() ?? '');
  }
  const venue = server.connect?.(runtime);
  function guard(tool: Tool<unknown>): GuardedTool {
    const guarded = guardTool(tool, venue, runtime, hintRenamer(setup.manifest));
    if (!tool.isLong) return guarded;
    const long = lazy(async () =>
      (await import('./jobs/long-tool.ts')).withJobs({ server: server.name, tool, guarded, runtime }),
    );
    return async (raw, invocation) => (await long())(raw, invocation);
  }
  const guarded = new Map<string, GuardedTool>();
  return {
    definition: server,
    venue,
    runtime,
    tool(name) {
      const definition = server.tools.find((tool) => tool.name === name);
      if (!definition) throw new Error(`the build lists ${name} but does not hold it`);
      const tool = guarded.get(name) ?? guard(definition);
      guarded.set(name, tool);
      return tool;
    },
    async close() {
      await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
    },
  };
}

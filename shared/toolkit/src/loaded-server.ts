import { AllowedFiles } from '@marketglass/core/allowed-files';
import { lazy } from '@marketglass/core/lazy';
import { DEFAULT_TIMING, type Runtime, type Simulator } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import type { SharedStore } from '@marketglass/core/shared-store';
import type { AppSetup } from './app-setup.ts';
import { type GuardedTool, guardTool } from './boundary.ts';
import { diskSettingsOf } from './disk-settings.ts';
import type { ToolEntry } from './manifest.ts';
import type { ServerDefinition } from './server.ts';
import { hintRenamer } from './tool-names.ts';

/** A server that is ready for calls. Its code is loaded as they need it. */
export interface LoadedServer {
  runtime: Runtime;
  /** All of its code, with its adapter built. */
  whole(): Promise<{ definition: ServerDefinition; venue: unknown }>;
  tool(entry: ToolEntry): Promise<GuardedTool>;
  close(): Promise<void>;
}

async function simulatorOf({ loadDefinition, demoEnvironment }: AppSetup): Promise<Simulator> {
  const load = lazy(async () => (await (await loadDefinition()).loadSimulator()).createSimulator());
  if (!demoEnvironment) return load();
  return { environment: demoEnvironment, venue: async (request) => (await load()).venue(request) };
}

/** A key can turn up in a result, typed into a file or a tag, before any request has read it. */
function registerKeys({ manifest, environment }: AppSetup): void {
  const settings = new Settings(environment);
  const givenNames = settings.names().map((name) => name.replace(/_FILE$/, ''));
  for (const { name } of manifest.variables.filter(({ secret }) => secret)) {
    // A further account's id follows the first word, as in BTSE_BOT_API_KEY.
    const firstWordEnd = name.indexOf('_');
    const [start, end] = [name.slice(0, firstWordEnd + 1), name.slice(firstWordEnd)];
    const ofFurtherAccounts = givenNames.filter((given) => given.startsWith(start) && given.endsWith(end));
    for (const variable of [name, ...ofFurtherAccounts]) {
      try {
        settings.secretText(variable);
      } catch {
        // The call that needs the key will report a file that cannot be read.
      }
    }
  }
}

export async function loadServer(setup: AppSetup, sharedStore: SharedStore | undefined): Promise<LoadedServer> {
  const { manifest, loadDefinition, options, environment, overrides } = setup;
  const loadApart = setup.loadApart && lazy(setup.loadApart);
  const demo = options.demo ? await simulatorOf(setup) : undefined;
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
  registerKeys(setup);
  const whole = lazy(async () => {
    const definition = await loadDefinition();
    return { definition, venue: definition.connect?.(runtime) };
  });
  async function findTool({ name, isApart }: ToolEntry) {
    const { definition, venue } =
      isApart && loadApart ? { definition: { tools: await loadApart() }, venue: undefined } : await whole();
    const tool = definition.tools.find((candidate) => candidate.name === name);
    if (!tool) throw new Error(`the build lists ${name} but does not hold it`);
    return { tool, venue };
  }
  async function guard(entry: ToolEntry): Promise<GuardedTool> {
    const { tool, venue } = await findTool(entry);
    const guarded = guardTool(tool, venue, runtime, hintRenamer(manifest));
    if (!tool.isLong) return guarded;
    return (await import('./jobs/long-tool.ts')).withJobs({ server: manifest.name, tool, guarded, runtime });
  }
  const guarded = new Map<string, Promise<GuardedTool>>();
  return {
    runtime,
    whole,
    tool(entry) {
      const tool = guarded.get(entry.name) ?? guard(entry);
      guarded.set(entry.name, tool);
      return tool;
    },
    async close() {
      await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
    },
  };
}

import { CodedError } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import type { Environment } from '@marketglass/core/settings';
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Options } from './cli/options.ts';
import type { LoadedServer } from './loaded-server.ts';
import { log } from './log.ts';
import type { Manifest, ToolEntry } from './manifest.ts';
import { type Caller, Enforcer } from './policy/enforcer.ts';
import { defaultPolicy } from './policy/policy.ts';
import { asCodedError, errorResult } from './result.ts';
import type { ServerDefinition } from './server.ts';
import type { Progress, RawArguments } from './tool.ts';

export interface AppSetup {
  manifest: Manifest;
  loadDefinition(): Promise<ServerDefinition>;
  options: Options;
  environment: Environment;
  /** For programs that embed a server, as the tests do. */
  overrides?: Partial<Pick<Runtime, 'simulatedVenue' | 'timing'>>;
}

export interface Call {
  caller: Caller;
  signal: AbortSignal;
  reportProgress(update: Progress): void;
}

/** A running server, whatever the transport. */
export interface App {
  manifest: Manifest;
  options: Options;
  visibleTools(caller: Caller): ToolEntry[];
  /** Never throws: every failure becomes an error result. */
  callTool(tool: ToolEntry, args: RawArguments, call: Call): Promise<CallToolResult>;
  load(): Promise<LoadedServer>;
  close(): Promise<void>;
}

export async function createApp(setup: AppSetup): Promise<App> {
  const { manifest, options } = setup;
  const policy = options.policyFile
    ? await (await import('./policy/policy-file.ts')).readPolicyFile(options.policyFile, manifest.tools)
    : defaultPolicy(manifest.tools);
  const enforcer = new Enforcer(policy, options.maxRisk);
  let loading: Promise<LoadedServer> | undefined;
  const load = () => {
    loading ??= import('./loaded-server.ts').then(({ loadServer }) => loadServer(setup));
    return loading;
  };

  return {
    manifest,
    options,
    load,
    visibleTools: (caller) => manifest.tools.filter((tool) => enforcer.shows(tool, caller)),
    async callTool(tool, args, { caller, signal, reportProgress }) {
      const usage = { venueRequests: 0, cacheHits: 0 };
      try {
        await enforcer.admit(tool, caller);
        return await (await load()).tool(tool.name)(args, { caller: caller.name, signal, usage, reportProgress });
      } catch (error) {
        const failure = signal.aborted ? new CodedError('timeout', 'The call was cancelled.') : asCodedError(error);
        if (failure.code === 'internal') log(`${tool.name} failed: ${error instanceof Error ? error.stack : error}`);
        return errorResult(failure, options.demo);
      }
    },
    async close() {
      await (await loading?.catch(() => undefined))?.close();
    },
  };
}

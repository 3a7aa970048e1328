import { newUsage } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { type Lazy, lazy } from '@marketglass/core/lazy';
import type { Environment } from '@marketglass/core/settings';
import type { RedisConnection } from '@marketglass/store/redis-connection';
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { AppSetup } from './app-setup.ts';
import type { Options } from './cli/options.ts';
import { namesJob } from './jobs/job-arguments.ts';
import type { LoadedServer } from './loaded-server.ts';
import { log } from './log.ts';
import type { Manifest, ToolEntry } from './manifest.ts';
import type { CallRecord } from './observe/call-record.ts';
import { type Caller, Enforcer } from './policy/enforcer.ts';
import { defaultPolicy } from './policy/policy.ts';
import { asCodedError, errorResult, withoutPage } from './result.ts';
import type { Progress, RawArguments } from './tool.ts';
import { hintRenamer, type Rename, withPrefixedTools, withRenamedTexts } from './tool-names.ts';

export interface Call {
  caller: Caller;
  signal: AbortSignal;
  /** Whether the result should hold its figure's data, for an interactive page. */
  showsPages?: boolean;
  reportProgress(update: Progress): void;
}

/** A running server, whatever the transport. */
export class App {
  readonly manifest: Manifest;
  readonly options: Options;
  readonly environment: Environment;
  readonly enforcer: Enforcer;
  readonly renameHints: Rename;
  readonly load: Lazy<LoadedServer>;
  readonly redis: Lazy<RedisConnection | undefined>;
  /** Called after every call, by the audit log and the metrics. */
  readonly observers: ((record: CallRecord) => void)[] = [];
  callsInFlight = 0;
  readonly #openCalls = new Set<AbortController>();

  constructor(setup: AppSetup, policy = defaultPolicy(setup.manifest.tools)) {
    const { manifest, options } = setup;
    const { redisUrl, demo } = options;
    this.manifest = manifest;
    this.options = options;
    this.environment = setup.environment;
    this.renameHints = hintRenamer(manifest);
    this.redis = lazy(async () => (redisUrl ? (await import('./redis.ts')).connectRedis(redisUrl, demo) : undefined));
    this.load = lazy(async () => (await import('./loaded-server.ts')).loadServer(setup, await this.redis()));
    const counter = lazy(async () =>
      (await import('./policy/call-limits.ts')).limitEnforcer(manifest.name, await this.redis()),
    );
    // With no limit to count and no Redis to check, the counters' library need not load.
    this.enforcer = new Enforcer(policy, options.maxRisk, async (tool, caller, limits) => {
      if (limits.length > 0 || redisUrl) await (await counter())(tool, caller, limits);
    });
  }

  visibleTools(caller: Caller): ToolEntry[] {
    return this.manifest.tools.filter((tool) => this.enforcer.shows(tool, caller));
  }

  /** Never throws: every failure becomes an error result. */
  async callTool(
    tool: ToolEntry,
    args: RawArguments,
    { caller, signal, reportProgress, showsPages }: Call,
  ): Promise<CallToolResult> {
    const startedAt = performance.now();
    const usage = newUsage();
    const own = new AbortController();
    const follow = () => own.abort(signal.reason);
    if (signal.aborted) follow();
    signal.addEventListener('abort', follow);
    this.#openCalls.add(own);
    let admitted = false;
    let failure: CodedError | undefined;
    try {
      this.#takeSlot(tool);
      await this.enforcer.admit(tool.isLong && namesJob(args) ? { ...tool, neverLimited: true } : tool, caller);
      admitted = true;
      const mayExecute = this.options.maxRisk === 'execute' && caller.maxRisk === 'execute';
      const invocation = { caller: caller.name, mayExecute, signal: own.signal, usage, reportProgress, showsPages };
      const run = await (await this.load()).tool(tool);
      const result = await run(args, invocation);
      return showsPages ? result : withoutPage(result);
    } catch (error) {
      failure = signal.aborted
        ? new CodedError('timeout', 'The call was cancelled.')
        : asCodedError(own.signal.reason ?? error);
      if (failure.code === 'internal') log(`${tool.name} failed: ${error instanceof Error ? error.stack : error}`);
      return errorResult(failure, this.options.demo, this.renameHints);
    } finally {
      this.callsInFlight--;
      this.#openCalls.delete(own);
      signal.removeEventListener('abort', follow);
      const durationMs = performance.now() - startedAt;
      const record = { caller: caller.name, tool, admitted, errorCode: failure?.code, durationMs, ...usage };
      for (const observe of this.observers) observe(record);
    }
  }

  /** Ends each call in flight with an error that its client can act on. */
  interruptCalls(): void {
    const error = new CodedError('not_ready', 'The server is stopping. Make the call again once it is back.');
    for (const call of this.#openCalls) call.abort(error);
  }

  readonly close = lazy(async () => {
    await (await this.load.ifStarted())?.close();
    (await this.redis.ifStarted())?.disconnect();
  });

  #takeSlot(tool: ToolEntry): void {
    if (++this.callsInFlight <= this.options.maxCalls || tool.neverLimited) return;
    const problem = `The server is already working on ${this.options.maxCalls} calls, which is its limit`;
    throw new CodedError('rate_limited', `${problem}. Try again in a second.`, { retryAfterMs: 1000 });
  }
}

function withPrefix(setup: AppSetup): AppSetup {
  const { manifest, loadApart } = setup;
  return {
    ...setup,
    manifest: withRenamedTexts(withPrefixedTools(manifest)),
    loadDefinition: async () => withPrefixedTools(await setup.loadDefinition()),
    loadApart: loadApart && (async () => withPrefixedTools({ name: manifest.name, tools: await loadApart() }).tools),
  };
}

export async function createApp(given: AppSetup): Promise<App> {
  const setup = given.options.prefixTools ? withPrefix(given) : given;
  const { manifest, options } = setup;
  const policy = options.policyFile
    ? await (await import('./policy/policy-file.ts')).readPolicyFile(options.policyFile, manifest.tools)
    : undefined;
  const app = new App(setup, policy);
  // The other commands call no tool, and at most pass the log's name on.
  const callsTools = [undefined, 'call'].includes(options.words[0]);
  if (options.auditLog !== 'off' && callsTools) {
    app.observers.push((await import('./observe/audit-log.ts')).openAuditLog(options.auditLog, manifest.name));
  }
  return app;
}

import type { MessagePort } from 'node:worker_threads';
import { AllowedFiles } from '@marketglass/core/allowed-files';
import { newUsage, withScope } from '@marketglass/core/call-scope';
import type { Runtime } from '@marketglass/core/runtime';
import { registerSecret } from '@marketglass/core/secrets';
import { Settings } from '@marketglass/core/settings';
import type { Context } from '../tools/support/context.ts';
import { remoteVenue } from './remote-venue.ts';

interface Call {
  tool: string;
  /** Already checked. */
  args: unknown;
  caller: string;
}

interface Setup extends Pick<Runtime, 'timing' | 'demo'> {
  folders: readonly string[];
  /** The server's own, to be hidden wherever a file holds them. */
  secrets: string[];
}

type Tools = readonly { name: string; run(args: never, context: Context): Promise<unknown> }[];

/** What a thread offers. It serves one server, so its runtime and the files held under it outlive a call. */
export function callRoutines(tools: Tools) {
  let runtime: Runtime | undefined;
  async function call({ tool, args, caller }: Call, { folders, secrets, ...setup }: Setup, port: MessagePort) {
    secrets.forEach(registerSecret);
    runtime ??= { ...setup, files: new AllowedFiles(folders), settings: new Settings({}), onClose() {} };
    let picture: Parameters<Context['attachFigure']> | undefined;
    // A call is cancelled by ending its thread.
    const scope = { signal: new AbortController().signal, usage: newUsage() };
    const context: Context = {
      venue: remoteVenue(port),
      runtime,
      caller,
      mayExecute: false,
      signal: scope.signal,
      // The venue reports its own progress, on the main thread.
      reportProgress() {},
      attachFigure(...given) {
        picture = given;
      },
    };
    const result = await withScope(scope, () => tools.find(({ name }) => name === tool)?.run(args as never, context));
    return { result, picture, cacheHits: scope.usage.cacheHits };
  }
  return { call };
}

export type CallRoutines = ReturnType<typeof callRoutines>;

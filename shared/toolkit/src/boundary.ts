import type { Figure } from '@marketglass/charts/figure';
import { type CallScope, withScope } from '@marketglass/core/call-scope';
import { withDeadline } from '@marketglass/core/deadline';
import { CodedError } from '@marketglass/core/errors';
import { routeId } from '@marketglass/core/route';
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { argumentReader } from './arguments.ts';
import { openCursor, sealCursor } from './cursor.ts';
import type { Attachment } from './picture.ts';
import { successResult } from './result.ts';
import type { Progress, RawArguments, Tool } from './tool.ts';
import { type Rename, withRenamedHints } from './tool-names.ts';

export interface Invocation extends Pick<CallScope, 'signal' | 'usage'> {
  caller: string;
  mayExecute: boolean;
  jobId?: string;
  showsPages?: boolean | undefined;
  reportProgress(update: Progress): void;
}

export type GuardedTool = (raw: RawArguments, invocation: Invocation) => Promise<CallToolResult>;

const callsOf = perRuntime(() => ({ count: 0 }));

function checkOutput(tool: Tool, output: unknown): Record<string, unknown> {
  // Compiling a schema takes longer than checking hundreds of results without it.
  const parsed = tool.output.safeParse(output, { jitless: true });
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0];
  throw new Error(`the result of ${tool.name} is malformed at ${issue?.path.join('.')} (${issue?.message})`);
}

/** Wraps a tool in what every call needs: checked input, a deadline, its own routes only, and checked output. */
export function guardTool<Venue>(tool: Tool<Venue>, venue: Venue, runtime: Runtime, rename: Rename): GuardedTool {
  const readArguments = argumentReader(tool);
  const routes = new Set(tool.routes.map(routeId));
  const deadlineMs = tool.deadlineMs ?? runtime.timing.callMs;
  const late = () =>
    new CodedError('timeout', `${tool.name} did not finish in ${deadlineMs / 1000} s. Try again, or ask for less.`);

  return async (raw, { signal: cancelled, usage, showsPages = false, ...call }) => {
    callsOf(runtime).count++;
    const args = readArguments(raw);
    const cursor =
      typeof args.cursor === 'string' && args.cursor ? openCursor(tool.name, args, args.cursor) : undefined;
    const toolArgs = 'cursor' in args ? { ...args, cursor } : args;
    let attachment: Attachment | undefined;
    const attachFigure = (figure: Figure, numbers: string) => {
      attachment = { figure, numbers: rename(numbers) };
    };
    const scope = { signal: cancelled, caller: call.caller, routes, usage };
    const output = await withScope(scope, () =>
      withDeadline(deadlineMs, late, (signal) =>
        tool.run(toolArgs as never, { ...call, venue, runtime, signal, attachFigure }),
      ),
    );
    const { next_cursor: place, ...data } = withRenamedHints(checkOutput(tool, output), rename);
    const next = typeof place === 'string' && { next_cursor: sealCursor(tool.name, args, place) };
    const result = { ...(runtime.demo && { demo: true }), ...data, ...next };
    if (!attachment) return successResult(result, undefined);
    const { sketchOf, drawPicture } = await import('./picture.ts');
    // A job's result is stored, and another client may come for it.
    const sketch = await sketchOf(attachment, showsPages || call.jobId !== undefined);
    // A figure may hold megabytes, and many calls may wait to be drawn.
    attachment = undefined;
    // A command in a terminal makes only one call, which should not wait for a thread to start.
    const onThread = callsOf(runtime).count > 1;
    return successResult(result, await withScope(scope, () => drawPicture(sketch, onThread)));
  };
}

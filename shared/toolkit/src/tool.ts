import type { Figure } from '@marketglass/charts/figure';
import type { Route } from '@marketglass/core/route';
import type { Runtime } from '@marketglass/core/runtime';
import type { z } from 'zod';
import type { Risk } from './risk.ts';

export type RawArguments = Record<string, unknown>;

export interface Progress {
  /** Must rise with each report. */
  progress: number;
  total?: number;
  message?: string;
}

export interface ToolContext<Venue> {
  /** What the server's `connect` returned. */
  venue: Venue;
  runtime: Runtime;
  /** Who is calling. Anything kept between calls is kept for one caller. */
  caller: string;
  /** Whether the server and the caller allow `execute` tools. A `read` tool asks before it runs a caller's script. */
  mayExecute: boolean;
  /** Fires on cancellation or at the deadline. Venue requests follow it by themselves. */
  signal: AbortSignal;
  /** Set when the call runs as a job. It stays the same when another process takes the job up. */
  jobId?: string;
  reportProgress(update: Progress): void;
  /**
   * Sends a figure with the result, as a PNG and, to a client that can show one, as an interactive page. A call has one.
   * `numbers` tells a model that cannot see it where the result holds or pages the numbers behind it.
   */
  attachFigure(figure: Figure, numbers: string): void;
}

/** How the build can make some tools apart from their server, so that a call which reads no venue loads none. */
interface Recipe {
  /** Its `makeTools(settings, loadVenues)` gives the tools. */
  module: string;
  /** Plain data, which the build writes out. */
  settings: object;
  /** What `loadVenues` must give. */
  venues: unknown;
}

type RiskClass =
  | { risk: Extract<Risk, 'read'>; riskReason?: string; neverLimited?: never }
  | {
      risk: Extract<Risk, 'execute'>;
      /** What the tool runs, for whoever reviews a policy. */
      riskReason: string;
      /** For a tool that stops work, which must stay callable whatever else is refused. */
      neverLimited?: true;
    };

export interface ToolBody<Venue, Input extends z.ZodObject, Output extends z.ZodObject> {
  name: string;
  title: string;
  description: string;
  /** The venue routes that it may reach. The gate refuses any other. */
  routes: readonly Route[];
  /** Unknown arguments are refused, so a plain `z.object` will do. */
  input: Input;
  /** Arguments of `input` that are accepted but left out of `tools/list`. */
  unadvertised?: readonly (keyof Input['shape'] & string)[];
  /** An argument of a `read` tool that runs the caller's code, and so needs `mayExecute`. */
  executeArgument?: keyof Input['shape'] & string;
  /** Rewrites other servers' forms of the call before it is checked. Names are already in snake_case. */
  translate?(raw: RawArguments): RawArguments;
  output: Output;
  /** A call that works under `--demo`. The text `<key>` stands for that key of an earlier tool's result. */
  example: RawArguments;
  deadlineMs?: number;
  /** For a tool that may outlast a client's timeout. It gains `wait_seconds`, `job_id` and `cancel`, and MCP tasks. */
  isLong?: boolean;
  /** For a tool whose work can be shared: takes that work from the queue in Redis until `stopped` resolves. */
  serveQueue?(runtime: Runtime, stopped: Promise<void>): Promise<void>;
  /** The arguments that make it attach a figure, if not `generate_chart: true`. Empty for a tool that always does. */
  drawsWith?: RawArguments;
  /** All of a server's tools that have one must have the same. */
  recipe?: Recipe;
  /** Returns data or throws a `CodedError`. */
  run(args: z.output<Input>, context: ToolContext<Venue>): Promise<z.input<Output>>;
}

export type Tool<Venue = never> = RiskClass &
  Omit<ToolBody<Venue, z.ZodObject, z.ZodObject>, 'run'> & {
    run: (args: never, context: ToolContext<Venue>) => Promise<unknown>;
  };

/** Annotate `run`'s second parameter as `ToolContext<TheCapabilityItNeeds>`; any server that has it can list the tool. */
export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject, Venue = unknown>(
  tool: RiskClass & ToolBody<Venue, Input, Output>,
): Tool<Venue> {
  return tool;
}

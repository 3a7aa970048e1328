import type { Check } from '@marketglass/core/check';
import type { Runtime, Simulator } from '@marketglass/core/runtime';
import type { Variable } from '@marketglass/core/settings';
import type { Tool } from './tool.ts';

/** An MCP resource. Reading it calls a tool, so the tool's policy and redaction apply. */
export interface Resource {
  /** `{name}` parts become the tool's arguments. */
  uri: string;
  name: string;
  description: string;
  tool: string;
  mimeType?: string;
  /** Gives a fixed text, such as a guide to `tool`, in place of calling it. */
  loadText?(): Promise<string>;
}

export interface Prompt {
  name: string;
  description: string;
  arguments: { name: string; description: string; default?: string }[];
  /** `{name}` parts are filled from the arguments. */
  text: string;
}

/** The last words of a prompt. */
export const STATE_LIMITS = 'If a result is incomplete, simulated or has warnings, say so first.';

/** A command of this server's own, for the person at the terminal. No MCP client can reach it. */
export interface OwnCommand {
  name: string;
  usage: string;
  help: string;
  /** Gives the exit code. */
  run(operands: string[], runtime: Runtime): Promise<number>;
}

export interface ServerDefinition<Venue = unknown> {
  /** The folder's name, and the word after `marketglass` on the command line. */
  name: string;
  title: string;
  instructions: string;
  variables: readonly Variable[];
  /** Builds `context.venue` at the first call, for tools that read it. It must not need a key or send anything. */
  connect?(runtime: Runtime): Venue;
  loadSimulator(): Promise<{ createSimulator(): Simulator }>;
  tools: readonly Tool<NoInfer<Venue>>[];
  checks: readonly Check<NoInfer<Venue>>[];
  commands?: readonly OwnCommand[];
  resources?: readonly Resource[];
  prompts?: readonly Prompt[];
}

export function defineServer<Venue>(server: ServerDefinition<Venue>): ServerDefinition {
  // The type parameter only checks the tools against `connect`, so it can be dropped here.
  return server as ServerDefinition;
}

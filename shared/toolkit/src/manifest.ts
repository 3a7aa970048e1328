import { hash } from 'node:crypto';
import { routeLabel } from '@marketglass/core/route';
import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import type { Variable } from '@marketglass/core/settings';
import { z } from 'zod';
// @boundaries-ignore The root holds the one version of the product.
import root from '../../../package.json' with { type: 'json' };
import { advertisedInput } from './advertised-input.ts';
import { withJobInput, withJobOutput } from './jobs/job-schemas.ts';
import { type JsonSchema, toJsonSchema } from './json-schema.ts';
import type { Risk } from './risk.ts';
import type { OwnCommand, Prompt, Resource, ServerDefinition } from './server.ts';
import type { RawArguments, Tool } from './tool.ts';
import { withRenamedTexts } from './tool-names.ts';

export interface ToolEntry {
  name: string;
  title: string;
  description: string;
  risk: Risk;
  riskReason: string;
  executeArgument?: string | undefined;
  neverLimited: boolean;
  isLong: boolean;
  /** Whether it can be loaded without the rest of the server. */
  isApart: boolean;
  deadlineMs: number;
  routes: string[];
  inputSchema: JsonSchema;
  outputSchema: JsonSchema;
  /** Changes whenever either schema does. */
  schemaHash: string;
  example: RawArguments;
  /** The arguments that make it attach a figure. Absent for a tool that never does. */
  drawsWith?: RawArguments | undefined;
}

/** A server as plain data. The build writes it out, so that starting and listing tools loads none of their code. */
export interface Manifest {
  name: string;
  title: string;
  version: string;
  instructions: string;
  variables: readonly Variable[];
  tools: ToolEntry[];
  commands: Omit<OwnCommand, 'run'>[];
  resources: readonly Resource[];
  prompts: readonly Prompt[];
}

const pictureOutput = z.object({ title: z.string(), numbers: z.string() });

function describeTool(tool: Tool): ToolEntry {
  const { isLong = false } = tool;
  const inputSchema = isLong ? withJobInput(advertisedInput(tool)) : advertisedInput(tool);
  const drawsWith = tool.drawsWith ?? ('generate_chart' in tool.input.shape ? { generate_chart: true } : undefined);
  const added = { demo: z.boolean().optional(), ...(drawsWith && { picture: pictureOutput.optional() }) };
  const resultSchema = toJsonSchema(tool.output.extend(added), 'output');
  const outputSchema = isLong ? withJobOutput(resultSchema) : resultSchema;
  return {
    name: tool.name,
    title: tool.title,
    description: tool.description,
    risk: tool.risk,
    riskReason: tool.riskReason ?? 'Looks something up and changes nothing.',
    executeArgument: tool.executeArgument,
    neverLimited: tool.neverLimited ?? false,
    isLong,
    isApart: tool.recipe !== undefined,
    deadlineMs: tool.deadlineMs ?? DEFAULT_TIMING.callMs,
    routes: [...new Set(tool.routes.map(routeLabel))].sort(),
    inputSchema,
    outputSchema,
    schemaHash: hash('sha256', JSON.stringify([inputSchema, outputSchema])).slice(0, 16),
    example: tool.example,
    drawsWith,
  };
}

export function describeServer(server: ServerDefinition): Manifest {
  const { name, title, instructions, variables, resources = [], prompts = [] } = server;
  const tools = server.tools.map(describeTool);
  const commands = (server.commands ?? []).map(({ run: _run, ...words }) => words);
  const { version } = root;
  return withRenamedTexts({ name, title, version, instructions, variables, tools, commands, resources, prompts });
}

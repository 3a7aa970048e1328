import type { Runtime } from '@marketglass/core/runtime';
import { defineServer } from '@marketglass/toolkit/server';
import type { Tool } from '@marketglass/toolkit/tool';
import { z } from 'zod';

/** A server of the given tools, whose venue is the runtime itself. */
export function sampleServer(...tools: Tool<Runtime>[]) {
  return defineServer({
    name: 'sample',
    title: 'Sample',
    instructions: 'For tests.',
    variables: [{ name: 'SAMPLE_KEY', description: 'The key', secret: true }],
    connect: (runtime: Runtime) => runtime,
    loadSimulator: async () => ({
      createSimulator: () => ({
        environment: { SAMPLE_KEY: 'sample/key+1234' },
        venue: () => Response.json({ value: 1 }),
      }),
    }),
    tools,
    checks: [],
  });
}

/** A read tool that gives back its arguments, with any part replaced. */
export function sampleTool(parts: Partial<Tool<Runtime>> = {}): Tool<Runtime> {
  const plain = {
    name: 'echo',
    title: 'Echo',
    description: 'Gives back its arguments.',
    risk: 'read',
    routes: [],
    input: z.object({}),
    output: z.object({ args: z.unknown() }),
    example: {},
    run: async (args: unknown) => ({ args }),
  };
  return { ...plain, ...parts } as Tool<Runtime>;
}

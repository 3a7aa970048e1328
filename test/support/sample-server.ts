import type { Runtime } from '@marketglass/core/runtime';
import { defineServer } from '@marketglass/toolkit/server';
import type { Tool } from '@marketglass/toolkit/tool';

/** A server of the given tools, whose venue is the runtime itself. */
export function sampleServer(...tools: Tool<Runtime>[]) {
  return defineServer({
    name: 'sample',
    title: 'Sample',
    instructions: 'For tests.',
    variables: [{ name: 'SAMPLE_KEY', description: 'The key', secret: true }],
    connect: (runtime: Runtime) => runtime,
    loadDemo: async () => ({
      createDemo: () => ({ environment: { SAMPLE_KEY: 'sample/key+1234' }, venue: () => Response.json({ value: 1 }) }),
    }),
    tools,
    checks: [],
  });
}

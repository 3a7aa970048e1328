import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { sampleServer } from '@marketglass/testing/sample-server';
import { defineTool, type ToolContext } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import type { Endpoint, VenueApi } from '../src/api.ts';
import { VenueClient } from '../src/client.ts';
import { identifier } from '../src/reply-fields.ts';

export const reply = z.object({ value: identifier });

/**
 * A server on an API with the given parts. Its one tool, `send`, plays an adapter that may be faulty: it sends whatever
 * request its arguments spell out. The tool declares `routes`, which is the API's whole list by default.
 */
export function serverOn(parts: Partial<VenueApi> & Pick<VenueApi, 'endpoints'>, routes = parts.endpoints) {
  const api: VenueApi = {
    id: 'sample',
    name: 'Sample',
    baseUrl: { variable: 'SAMPLE_BASE_URL', default: 'https://venue.invalid' },
    rateWindows: [],
    readFailure: () => undefined,
    ...parts,
  };
  const clientOf = perRuntime(
    (runtime) =>
      new VenueClient(api, runtime, { identity: '', buildRequest: ({ method }, _, url) => ({ method, url }) }),
  );
  return sampleServer(
    defineTool({
      name: 'send',
      title: 'Send',
      description: 'Sends a request.',
      risk: 'read',
      routes: routes as Endpoint[],
      input: z.object({
        method: z.string().default('GET'),
        path: z.string(),
        body: z.string().optional(),
        headers: z.record(z.string(), z.string()).optional(),
      }),
      output: z.object({ text: z.string() }),
      example: {},
      async run({ path, ...request }, { venue }: ToolContext<Runtime>) {
        const client = clientOf(venue);
        return { text: (await client.relay({ ...request, url: client.gate.baseUrl + path })).text };
      },
    }),
  );
}

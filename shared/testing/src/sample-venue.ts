import { perRuntime } from '@marketglass/core/runtime';
import type { Endpoint, VenueApi } from '@marketglass/gate/api';
import { VenueClient } from '@marketglass/gate/client';
import { identifier } from '@marketglass/gate/reply-fields';
import { KEEP } from '@marketglass/store/cache';
import { defineTool } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { sampleServer } from './sample-server.ts';

export const SAMPLE_SIGNATURE = 'signature-of-this-request';

const reply = z.object({ value: identifier });
const value = {
  api: 'sample',
  method: 'GET',
  path: '/value',
  perSecond: 5,
  reply,
  keepMs: KEEP.live,
} satisfies Endpoint;
const item = { ...value, path: '/items/{id}' };
const undeclared = { ...value, path: '/undeclared' };

const api: VenueApi = {
  id: 'sample',
  name: 'Sample',
  baseUrl: { variable: 'SAMPLE_BASE_URL', default: 'https://venue.invalid/v1' },
  endpoints: [value, item, undeclared],
  rateWindows: [{ weight: 100, seconds: 1 }],
  readFailure: () => undefined,
};

const clientOf = perRuntime((runtime) => {
  const [key] = runtime.settings.requireSecrets('SAMPLE_KEY');
  return new VenueClient(api, runtime, {
    identity: key,
    buildRequest: (endpoint, { n = 0, url, method }, baseUrl) => ({
      url: String(url ?? `${baseUrl}${endpoint.path}?n=${n}`),
      method: String(method ?? endpoint.method),
      headers: { key, sign: SAMPLE_SIGNATURE },
      secrets: [SAMPLE_SIGNATURE],
    }),
  });
});

/** Its one tool reads /value, or plays a faulty adapter that asks for any other `url` and `method`. */
export const sampleVenueServer = sampleServer(
  defineTool({
    name: 'get_value',
    title: 'Value',
    description: 'Reads the value.',
    risk: 'read',
    routes: [value, item],
    input: z.object({ n: z.int().optional(), url: z.string().optional(), method: z.string().optional() }),
    output: reply.extend({ value: z.string() }),
    example: {},
    run: async (args, { runtime }) => (await clientOf(runtime).read(value, args)).data,
  }),
);

import { DEFAULT_TIMING, type SimulatedVenue, type Timing } from '@marketglass/core/runtime';
import type { Environment } from '@marketglass/core/settings';
import type { SharedStore } from '@marketglass/core/shared-store';
import type { ServerDefinition } from '@marketglass/toolkit/server';
import { onTestFinished } from 'vitest';
import { connectInProcess } from './in-process.ts';
import { callsOn } from './results.ts';

export interface SentRequest {
  method: string;
  origin: string;
  path: string;
  query: Record<string, string>;
  headers: Record<string, string>;
  body: string;
  sentAt: number;
}

type Reply = Response | undefined;

export interface TestSetup {
  /** Laid over the simulated venue's keys; `undefined` removes one. */
  env?: Environment;
  /** Command-line flags. */
  args?: string[];
  /** Answers a request, or leaves it to the simulated venue by returning nothing. */
  venue?(request: SentRequest, simulated: () => Promise<Response>): Reply | Promise<Reply>;
  /** Sends requests through `fetch`, for nock or a loopback server to answer. Nothing is then recorded. */
  network?: boolean;
  timing?: Partial<Timing>;
  /** Stands in for Redis. */
  sharedStore?: SharedStore;
}

/** Short waits, so that tests of retries and paging do not sleep. */
const QUICK: Timing = { ...DEFAULT_TIMING, backoffMs: 1, throttleWindowMs: 0 };

/** A real MCP client joined to a server run from source, with every venue request recorded. Closed after the test. */
export async function connect(server: ServerDefinition, setup: TestSetup = {}) {
  const demo = (await server.loadSimulator()).createSimulator();
  const requests: SentRequest[] = [];
  const recordingVenue: SimulatedVenue = async (request) => {
    const url = new URL(request.url);
    const sent: SentRequest = {
      method: request.method,
      origin: url.origin,
      path: url.pathname,
      query: Object.fromEntries(url.searchParams),
      headers: Object.fromEntries(request.headers),
      sentAt: performance.now(),
      body: await request.clone().text(),
    };
    requests.push(sent);
    const simulated = async () => demo.venue(request);
    return (await setup.venue?.(sent, simulated)) ?? simulated();
  };

  const environment = { ...demo.environment, ...setup.env };
  const { client, close } = await connectInProcess(server, {
    args: setup.args ?? [],
    environment,
    overrides: {
      timing: { ...QUICK, ...setup.timing },
      simulatedVenue: setup.network ? undefined : recordingVenue,
      ...(setup.sharedStore && { sharedStore: setup.sharedStore }),
    },
  });
  onTestFinished(close);
  // Having the list makes the client check each result against its output schema.
  await client.listTools();
  return { client, requests, environment, ...callsOn(client) };
}

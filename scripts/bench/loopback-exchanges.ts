import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import type { Venue } from '@marketglass/markets/venue';

type SimulatedVenue = Pick<Venue, 'id' | 'apis' | 'loadSimulator'>;

interface Options {
  latencyMs: number;
  /** Answers a request in place of the simulator, or leaves it by returning nothing. */
  intercept?(url: URL, request: Request): Response | Promise<Response> | undefined;
}

async function toRequest(incoming: IncomingMessage, origin: string): Promise<Request> {
  const body = await text(incoming);
  const headers = Object.entries(incoming.headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Request(origin + incoming.url, { method: incoming.method, headers, body: body || undefined });
}

/** Serves a venue's simulator on loopback, a port for each of its hosts. `environment` points an account at it. */
export async function serveOnLoopback(venue: SimulatedVenue, { latencyMs, intercept }: Options) {
  const simulator = (await venue.loadSimulator()).createSimulator();
  const environment = { ...simulator.environment } as Record<string, string>;
  const hosts = new Map(venue.apis.map(({ baseUrl }) => [baseUrl.variable, new URL(baseUrl.default)]));
  const servers = await Promise.all(
    [...hosts].map(async ([variable, { origin, pathname }]) => {
      const server = createServer(async (incoming, outgoing) => {
        // A simulator of several hosts tells them apart by origin. Coinbase's signature covers the host that was called.
        const request = await toRequest(incoming, hosts.size > 1 ? origin : `http://${incoming.headers.host}`);
        const [reply] = await Promise.all([
          intercept?.(new URL(request.url), request) ?? simulator.venue(request),
          setTimeout(latencyMs),
        ]);
        outgoing.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      environment[variable] = `http://127.0.0.1:${(server.address() as AddressInfo).port}${pathname}`;
      return server;
    }),
  );
  function close() {
    for (const server of servers) server.close().closeAllConnections();
  }
  return { id: venue.id, environment, close };
}

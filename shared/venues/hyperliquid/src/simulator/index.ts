import type { Simulator } from '@marketglass/core/runtime';
import { HOUR } from '@marketglass/core/time';
import { historyHandlers } from './history.ts';
import { holdingHandlers } from './holdings.ts';
import { marketHandlers } from './markets.ts';
import type { Query } from './wire.ts';

const ADDRESS = '0x00000000000000000000000000000000de30a11c';

export function createSimulator(): Simulator {
  // The account's state is dated on the hour, so that a cursor from one run of the command line fits the next.
  const since = Math.floor(Date.now() / HOUR) * HOUR;
  const accountHandlers = { ...holdingHandlers(since), ...historyHandlers(since) };
  return {
    environment: { HYPERLIQUID_ADDRESS: ADDRESS },
    async venue(request) {
      if (new URL(request.url).pathname !== '/info') return new Response(null, { status: 404 });
      if (request.method !== 'POST') return new Response(null, { status: 405 });
      if (request.headers.get('content-type') !== 'application/json') return new Response(null, { status: 415 });
      const query = (await request.json()) as Query;
      if (query.type === 'userRole' && query.user !== ADDRESS) return Response.json({ role: 'missing' });
      const handler = marketHandlers[query.type] ?? (query.user === ADDRESS ? accountHandlers[query.type] : undefined);
      if (!handler) return new Response('Failed to deserialize the JSON body into the target type', { status: 422 });
      const reply = handler(query);
      return reply === undefined ? Response.json(null, { status: 500 }) : Response.json(reply);
    },
  };
}

import { connect, type TestSetup } from '@marketglass/testing/connect';
import { defineServer } from '@marketglass/toolkit/server';
import { portfolioTools, venueTool } from '@marketglass/tools';
import { z } from 'zod';
import { kraken } from '../src/index.ts';

const MAX_ITEMS_SHOWN = 20;

/** A tool that gives a capability's own answer, and may reach only that capability's routes. */
function capabilityTool([name, routes]) {
  return venueTool(kraken, {
    name: `kraken_${name.toLowerCase()}`,
    title: name,
    description: name,
    routes,
    input: { args: z.unknown() },
    output: z.object({ answer: z.unknown(), warnings: z.array(z.string()) }),
    example: {},
    async run({ args }, account) {
      const answer = await (name === 'candles' ? readPublicHistory(account.candles, args) : account[name](args));
      const { items = [] } = answer;
      return { answer: { ...answer, items: items.slice(0, MAX_ITEMS_SHOWN), count: items.length }, warnings: [] };
    },
  });
}

async function readPublicHistory(source, { symbol, ...range }) {
  const market = await source.findMarket(symbol);
  if (!range.timeframe) return source.fundingHistory(market, range.start, range.end);
  const { candles, ...series } = await source.candles(market, range);
  return { ...series, items: candles };
}

const server = defineServer({
  name: 'kraken',
  title: 'Kraken',
  instructions: 'Kraken',
  variables: kraken.variables,
  loadSimulator: kraken.loadSimulator,
  checks: [],
  tools: [...Object.entries(kraken.routes).map(capabilityTool), ...portfolioTools('kraken', [kraken])],
});

/** `replies` gives a body, or a function of the request's fields, for the last segment of a path. */
export async function open(replies = {}, setup: TestSetup = {}) {
  const client = await connect(server, {
    async venue(request) {
      const reply = replies[request.path.split('/').at(-1)];
      const fields = { ...request.query, ...Object.fromEntries(new URLSearchParams(request.body)) };
      const body = typeof reply === 'function' ? await reply(fields, request) : reply;
      return body && Response.json(body);
    },
    ...setup,
  });
  return {
    ...client,
    read: async (name, args = {}) => (await client.call(`kraken_${name.toLowerCase()}`, { args })).answer,
    sentTo: (name) => client.requests.filter(({ path }) => path.endsWith(`/${name}`)),
  };
}

export const pick = (items, ...keys) => items.map((item) => keys.map((key) => item[key]));

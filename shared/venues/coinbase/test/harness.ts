import { connect, type TestSetup } from '@marketglass/testing/connect';
import { defineServer } from '@marketglass/toolkit/server';
import { portfolioTools, venueTool } from '@marketglass/tools';
import { z } from 'zod';
import { coinbase } from '../src/index.ts';

const MAX_ITEMS_SHOWN = 20;

/** A tool that gives a capability's own answer, and may reach only that capability's routes. */
function capabilityTool([name, routes]) {
  return venueTool(coinbase, {
    name: `coinbase_${name.toLowerCase()}`,
    title: name,
    description: name,
    routes,
    input: { args: z.unknown() },
    output: z.object({ answer: z.unknown(), warnings: z.array(z.string()) }),
    example: {},
    async run({ args }, account) {
      const answer = await (name === 'candles' ? readCandles(account.candles, args) : account[name](args));
      const { items = [] } = answer;
      return { answer: { ...answer, items: items.slice(0, MAX_ITEMS_SHOWN), count: items.length }, warnings: [] };
    },
  });
}

async function readCandles(source, { symbol, ...range }) {
  const market = await source.findMarket(symbol);
  const { candles, ...series } = await source.candles(market, range);
  return { ...series, items: candles };
}

const server = defineServer({
  name: 'coinbase',
  title: 'Coinbase',
  instructions: 'Coinbase',
  variables: coinbase.variables,
  loadSimulator: coinbase.loadSimulator,
  checks: [],
  tools: [...Object.entries(coinbase.routes).map(capabilityTool), ...portfolioTools('coinbase', [coinbase])],
});

/** `replies` gives a body, or a function of the query, for the last segment of a path. `/v2/accounts` is `wallets`. */
export async function open(replies = {}, setup: TestSetup = {}) {
  const client = await connect(server, {
    async venue(request) {
      const reply = replies[request.path === '/v2/accounts' ? 'wallets' : request.path.split('/').at(-1)];

      const body = typeof reply === 'function' ? await reply(request.query, request) : reply;
      return body instanceof Response ? body : body && Response.json(body);
    },
    ...setup,
  });
  return {
    ...client,
    read: async (name, args = {}) => (await client.call(`coinbase_${name.toLowerCase()}`, { args })).answer,
    sentTo: (name) => client.requests.filter(({ path }) => path.endsWith(`/${name}`)),
  };
}

export const pick = (items, ...keys) => items.map((item) => keys.map((key) => item[key]));

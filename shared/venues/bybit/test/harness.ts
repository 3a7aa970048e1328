import { connect } from '@marketglass/testing/connect';
import { records } from '@marketglass/testing/results';
import { defineServer } from '@marketglass/toolkit/server';
import { balancesTool, fillsTool, openOrdersTool, portfolioTools, positionsTool, venueTool } from '@marketglass/tools';
import { z } from 'zod';
import { bybit } from '../src/index.ts';

/** Gives a capability's answer as it is, for the fields that no table shows. */
const readTool = venueTool(bybit, {
  name: 'read',
  title: 'Read',
  description: 'Read',
  routes: Object.values(bybit.routes).flat(),
  input: { capability: z.string(), json: z.string() },
  output: z.object({ json: z.string(), warnings: z.array(z.string()) }),
  example: { capability: 'equity', json: '[]' },
  async run({ capability, json }, account) {
    const args = JSON.parse(json);
    const answer =
      capability === 'fundingHistory'
        ? await account.candles.fundingHistory(await account.candles.findMarket(args[0], 'futures'), args[1], args[2])
        : await account[capability](...args);
    return { json: JSON.stringify(answer), warnings: [] };
  },
});

const server = defineServer({
  name: 'bybit',
  title: 'Bybit',
  instructions: 'Bybit',
  variables: bybit.variables,
  loadSimulator: bybit.loadSimulator,
  checks: [],
  tools: [
    readTool,
    ...[balancesTool, fillsTool, openOrdersTool, positionsTool].map((build) => build(bybit)),
    ...portfolioTools('bybit', [bybit]),
  ],
});

export const ok = (result) => Response.json({ retCode: 0, retMsg: 'OK', result });
export const listed = (list, nextPageCursor = '') => ok({ list, nextPageCursor });
export const refused = (retCode, retMsg = 'No') => Response.json({ retCode, retMsg, result: {} });

/** A client of the simulated Bybit. `routes` answers in its place, by the path after /v5/. */
export async function connectBybit(routes = {}, setup = {}) {
  const venue = (request, simulated) =>
    (routes[request.path.slice('/v5/'.length)] ?? routes['*'])?.(request.query, request, simulated);
  const client = await connect(server, { venue, ...setup });
  return {
    ...client,
    read: async (capability, ...args) =>
      JSON.parse((await client.call('read', { capability, json: JSON.stringify(args) })).json),
    table: async (tool, key, args = {}) => records((await client.call(tool, args))[key]),
    sentTo: (path) => client.requests.filter((request) => request.path === `/v5/${path}`).map(({ query }) => query),
  };
}

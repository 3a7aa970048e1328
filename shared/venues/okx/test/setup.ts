import { connect } from '@marketglass/testing/connect';
import { records } from '@marketglass/testing/results';
import { defineServer } from '@marketglass/toolkit/server';
import {
  balancesTool,
  fillsTool,
  openOrdersTool,
  portfolioTools,
  positionsTool,
  tickersTool,
  venueTool,
} from '@marketglass/tools';
import { z } from 'zod';
import { okx } from '../src/index.ts';

/** Gives the answer of a capability as it is, where no shared tool does. */
function rawTool(name, capability, run) {
  return venueTool(okx, {
    name,
    title: name,
    description: name,
    routes: okx.routes[capability],
    input: {},
    output: z.object({ answer: z.unknown(), warnings: z.array(z.string()) }),
    example: {},
    run: async (_args, account) => ({ answer: await run(account), warnings: [] }),
  });
}

const server = defineServer({
  name: 'okx',
  title: 'OKX',
  instructions: 'Reads OKX.',
  variables: okx.variables,
  loadSimulator: okx.loadSimulator,
  checks: [],
  tools: [
    ...[balancesTool, fillsTool, openOrdersTool, positionsTool, tickersTool].map((build) => build(okx)),
    ...portfolioTools('okx', [okx]),
    rawTool('okx_get_equity', 'equity', (account) => account.equity()),
    rawTool('okx_get_key', 'keyPermissions', (account) => account.keyPermissions()),
    rawTool('okx_get_payments', 'candles', async ({ candles }) => {
      const market = await candles.findMarket('BTC/USDT:USDT');
      return candles.fundingHistory(market, 0, Date.now());
    }),
  ],
});

export const refused = (code, status = 200) => Response.json({ code, msg: 'No', data: [] }, { status });

/** `replies` holds, by path, the rows to send or a function of the query. The simulator answers the rest. */
export async function connectOkx(replies = {}, setup = {}) {
  const connection = await connect(server, {
    venue({ path, query }) {
      const given = replies[path.replace('/api/v5/', '')];
      const data = typeof given === 'function' ? given(query) : given;
      return Array.isArray(data) ? Response.json({ code: '0', msg: '', data }) : data;
    },
    ...setup,
  });
  return {
    ...connection,
    queriesTo: (path) => connection.requests.filter((sent) => sent.path.endsWith(path)).map(({ query }) => query),
    /** A tool's result, with one of its tables as `rows`. */
    async list(tool, table, args = {}) {
      const result = await connection.call(`okx_get_${tool}`, args);
      return { ...result, rows: records(result[table]) };
    },
  };
}

import { connect } from '@marketglass/testing/connect';
import { records } from '@marketglass/testing/results';
import { defineServer } from '@marketglass/toolkit/server';
import {
  balancesTool,
  fillsTool,
  fundingRatesTool,
  openOrdersTool,
  portfolioTools,
  positionsTool,
  tickersTool,
} from '@marketglass/tools';
import { hyperliquid } from '../src/index.ts';

const { id: name, variables, loadSimulator } = hyperliquid;
const builders = [balancesTool, fillsTool, fundingRatesTool, openOrdersTool, positionsTool, tickersTool];
export const tools = [...builders.map((build) => build(hyperliquid)), ...portfolioTools(name, [hyperliquid])];
const server = defineServer({ name, title: name, instructions: name, variables, loadSimulator, tools, checks: [] });

/** A client of the venue's tools. `replies` holds a reply or a function for each `type`; the simulator answers the rest. */
export async function start(replies = {}, setup = {}) {
  const session = await connect(server, {
    ...setup,
    venue({ body }) {
      const query = JSON.parse(body);
      const given = replies[query.type];
      const reply = typeof given === 'function' ? given(query) : given;
      return reply === undefined || reply instanceof Response ? reply : Response.json(reply);
    },
  });
  return {
    ...session,
    call: (tool, args) => session.call(`${name}_${tool}`, args),
    failure: (tool, args) => session.failure(`${name}_${tool}`, args),
    /** The result, with its table as `rows`. */
    async list(tool, table, args) {
      const result = await session.call(`${name}_${tool}`, args);
      return { ...result, rows: records(result[table]) };
    },
    sent: (type) => session.requests.map(({ body }) => JSON.parse(body)).filter((query) => query.type === type),
  };
}

/** Serves the rows of the times asked for, up to `size` of them from the oldest or the newest end. */
export function paged(rows, size = Infinity, end = 'oldest') {
  return ({ startTime, endTime = Infinity }) => {
    const within = rows.filter((row) => (row.fill ?? row).time >= startTime && (row.fill ?? row).time <= endTime);
    return end === 'oldest' ? within.slice(0, size) : within.toReversed().slice(0, size);
  };
}

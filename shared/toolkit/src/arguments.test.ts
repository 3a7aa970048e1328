import { connect } from '@marketglass/testing/connect';
import { sampleServer, sampleTool } from '@marketglass/testing/sample-server';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { timeField } from './fields.ts';

const input = z.object({
  project_id: z.string().optional(),
  limit: z.int().optional(),
  flag: z.boolean().optional(),
  type: z.enum(['stop_market', 'limit']).optional(),
  objective: z.enum(['sharpe_ratio', 'win_rate_pct', 'profit_factor', 'total_return_pct']).optional(),
  symbols: z.array(z.string()).optional(),
  config: z.object({ period: z.number() }).optional(),
  start: timeField().optional(),
  stop_pct: z.number().optional(),
  legacy: z.int().optional(),
});
const server = sampleServer(sampleTool({ input, unadvertised: ['legacy'] }));

test.each([
  [{ limit: '80' }, { limit: 80 }],
  [{ limit: null }, {}],
  [{ limit: '', config: '', symbols: '' }, {}],
  [{ objective: 'Sharpe' }, { objective: 'sharpe_ratio' }],
  [{ objective: 'win rate' }, { objective: 'win_rate_pct' }],
  [{ objective: 'profit' }, { objective: 'total_return_pct' }],
  [{ type: 'limits' }, { type: 'limit' }],
  [{ projectId: 123 }, { project_id: '123' }],
  [{ flag: 'False' }, { flag: false }],
  [{ type: 'StopMarket' }, { type: 'stop_market' }],
  [{ symbols: 'A, B' }, { symbols: ['A', 'B'] }],
  [{ symbols: '["A"]' }, { symbols: ['A'] }],
  [{ config: '{"Period": "2.5"}' }, { config: { period: 2.5 } }],
  [{ start: 1705276800 }, { start: 1705276800000 }],
  [{ legacy: 1 }, { legacy: 1 }],
  [{ stop_pct: '5%' }, { stop_pct: 5 }],
])('reads %j', async (given, args) => {
  expect(await (await connect(server)).call('echo', given)).toEqual({ args });
});

test.each([
  [{ config: { period: '' } }, /config.period is required/],
  [{ type: 'stop' }, /^type: /],
  [{ objective: 'ratio' }, /^objective: /],
  [{ limit: 'abc' }, /^limit: .*"abc"/],
  [{ limt: 1 }, /Unknown argument "limt"\. Did you mean "limit"/],
  [{ config: { perod: 1 } }, /"config.perod"\. Did you mean "period"/],
  [{ count: 1 }, /Did you mean "limit"/],
  [{ period: 1 }, /Did you mean "config.period"/],
  [{ leverage: 1 }, /"leverage"\. Valid: project_id, /],
  [{ limit: '5%' }, /^limit: /],
  [{ config: {} }, /config.period is required/],
  [{ config: '{"period": ' }, /config is not valid JSON/],
  [{ project_id: 2 ** 60 }, /^project_id: /],
  [{ project_id: '1', projectId: '2' }, /given twice/],
  [{ start: '01/02/2024' }, /^start: .*day or the month first/],
])('refuses %j', async (given, message) => {
  const error = await (await connect(server)).failure('echo', given);
  expect(error).toEqual({ code: 'invalid_input', retryable: false, message: expect.stringMatching(message) });
});

test('an unadvertised argument is not listed', async () => {
  const { tools } = await (await connect(server)).client.listTools();
  expect(Object.keys(tools[0].inputSchema.properties)).toEqual(Object.keys(input.shape).slice(0, -1));
});

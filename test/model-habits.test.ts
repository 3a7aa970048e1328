import { connect } from '@marketglass/testing/connect';
import { fillExample } from '@marketglass/testing/examples';
import { loadDefinition, SERVERS } from '@marketglass/testing/servers';
import { expect, test } from 'vitest';
import { z } from 'zod';

/** The server with each tool answering with the arguments that it would have run on. */
async function echoing(server) {
  const definition = await loadDefinition(server);
  const echo = { output: z.object({ args: z.string() }), run: async (args) => ({ args: JSON.stringify(args) }) };
  const tools = definition.tools.map((tool) => ({ ...tool, ...echo, risk: 'read' }));
  return { tools, ...(await connect({ ...definition, tools })) };
}

/** The value with every property that it leaves out, at any depth, set to `blank`. */
function filledWith(blank, value, { properties, items }) {
  if (Array.isArray(value) && items) return value.map((item) => filledWith(blank, item, items));
  if (!properties || typeof value !== 'object') return value;
  const fill = ([name, schema]) => [name, name in value ? filledWith(blank, value[name], schema) : blank];
  return { ...value, ...Object.fromEntries(Object.entries(properties).map(fill)) };
}

const ANY_ID = [new Proxy({}, { has: () => true, get: () => 'id_1' })];

test.each(SERVERS)('on %s, "" and null mean left out, and a required argument is refused by name', async (server) => {
  const { tools, client, call, failure } = await echoing(server);
  for (const { name, inputSchema } of (await client.listTools()).tools) {
    const example = fillExample(tools.find((tool) => tool.name === name).example, ANY_ID);
    const plain = await call(name, example);
    for (const blank of ['', null])
      expect(await call(name, filledWith(blank, example, inputSchema)), name).toEqual(plain);
    for (const required of inputSchema.required ?? []) {
      const { message } = await failure(name, { ...example, [required]: '' });
      expect(message, name).toContain(`${required} is required`);
    }
  }
});

/** The value with each part that is advertised as text written as JSON, as a strict client sends it. */
function asAdvertised(value, { type, properties = {}, items }) {
  if (typeof value !== 'object' || type === undefined) return value;
  if (type === 'string') return JSON.stringify(value);
  if (Array.isArray(value)) return value.map((item) => asAdvertised(item, items));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, asAdvertised(item, properties[key] ?? {})]),
  );
}

test.each([
  ['bitget', 'run_parameter_sweep', { splits: { '2020-08-31': 4 }, inputs: { Length: 5, Label: '' } }],
  ['blinkx', 'run_strategy', { symbols: { RELIANCE: '2885_NSE' } }],
  ['quantconnect', 'analyze_backtest_orders', { multipliers: { ZW: 5000 } }],
])('%s %s reads a map from JSON text as from an object', async (server, name, maps) => {
  const { tools, client, call } = await echoing(server);
  const { inputSchema } = (await client.listTools()).tools.find((tool) => tool.name === name);
  const args = { ...fillExample(tools.find((tool) => tool.name === name).example, ANY_ID), ...maps };
  const sent = asAdvertised(args, inputSchema);
  expect(Object.keys(maps).map((key) => typeof sent[key])).not.toContain('object');
  // Prices are parsed later, by the reader that also takes CSV.
  expect(await call(name, { ...sent, replay_json: null })).toEqual(await call(name, { ...args, replay_json: null }));
});

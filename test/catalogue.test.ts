// What every server's tools, prompts and resources promise a client. They share a file, since loading the servers is slow.

import { connect } from '@marketglass/testing/connect';
import { fillExample } from '@marketglass/testing/examples';
import { loadDefinition, SERVERS } from '@marketglass/testing/servers';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';

/** Keywords that some model APIs reject, failing every turn of a conversation. */
const UNPORTABLE = ['$ref', '$defs', 'prefixItems', 'exclusiveMinimum', 'exclusiveMaximum', 'propertyNames', 'const'];

function* schemasIn(schema) {
  if (typeof schema !== 'object') return;
  yield schema;
  const { properties = {}, items, additionalProperties, anyOf = [], oneOf = [], allOf = [] } = schema;
  for (const inner of [...Object.values(properties), items, additionalProperties, ...anyOf, ...oneOf, ...allOf]) {
    yield* schemasIn(inner);
  }
}

const bytes = (value) => Buffer.byteLength(JSON.stringify(value));

describe.each(SERVERS)('the tool list of %s', (server) => {
  const list = async () => (await connect(await loadDefinition(server))).client.listTools();

  test("stays within the model's context budget", async () => {
    const listed = await list();
    const shownToModel = listed.tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    // At about four bytes a token, that is 5,000 tokens.
    expect(bytes(shownToModel)).toBeLessThan(20_000);
    expect(bytes(listed)).toBeLessThan(48_000);
  });

  test('uses only what every client accepts', async () => {
    const { tools } = await list();
    expect(new Set(tools.map(({ name }) => name)).size).toBe(tools.length);
    for (const { name, description, inputSchema, outputSchema } of tools) {
      expect(name).toMatch(/^[a-z][a-z0-9_]{0,39}$/);
      expect(description.length, name).toBeLessThan(2000);
      expect([inputSchema.type, outputSchema.type], name).toEqual(['object', 'object']);
      expect(
        Object.keys(inputSchema.properties).filter((key) => /api_?key|secret|password/.test(key)),
        name,
      ).toEqual([]);
      for (const schema of schemasIn(inputSchema)) {
        expect(
          UNPORTABLE.filter((keyword) => keyword in schema),
          name,
        ).toEqual([]);
        expect(schema.anyOf ? 'string' : typeof schema.type, `a node of ${name} has one type`).toBe('string');
        if (schema.type === 'array') expect(schema.items, name).toBeDefined();
      }
    }
  });
});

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

const PREFIXED = { args: ['--prefix-tools'] };

/** Words that are shaped like the name of one of our tools. */
const TOOL_LIKE = /\b(?:[a-z]+_)?(?:get|list|read|run|stop|analyze|compare)_[a-z_]+\b|(?<=`)\w*backtest(?=`)/g;

/** A function of a Python strategy, and a tool that the Pine guide offers only "where the server has it". */
const NOT_PROMISED = ['get_token', 'get_indicators'];

async function everythingSaidBy({ client }) {
  const { prompts } = await client.listPrompts();
  const filled = prompts.map(({ name, arguments: wanted }) =>
    client.getPrompt({ name, arguments: Object.fromEntries(wanted.map((one) => [one.name, 'x'])) }),
  );
  const { resources } = await client.listResources();
  const guides = resources
    .filter(({ mimeType }) => mimeType === 'text/markdown')
    .map(({ uri }) => client.readResource({ uri }));
  const { tools } = await client.listTools();
  const texts = [client.getInstructions(), tools.map(({ description }) => description), prompts];
  return { tools, text: JSON.stringify([texts, await Promise.all([...filled, ...guides])]) };
}

test.each(SERVERS)(
  'descriptions, prompts and guides of %s name only tools that it lists, with or without the prefix',
  async (server) => {
    const definition = await loadDefinition(server);
    for (const setup of [{}, PREFIXED]) {
      const session = await connect(definition, setup);
      const { tools, text } = await everythingSaidBy(session);
      const names = tools.map(({ name }) => name);
      const schemas = JSON.stringify(tools.map(({ inputSchema, outputSchema }) => [inputSchema, outputSchema]));
      const mentioned = text.match(TOOL_LIKE).filter((word) => !schemas.includes(`"${word}"`));
      expect(mentioned.filter((word) => ![...names, ...NOT_PROMISED].includes(word))).toEqual([]);
      const { contents } = await session.client.readResource({ uri: 'marketglass://catalogue' });
      expect(JSON.parse(contents[0].text).tools.map(({ name }) => name)).toEqual(names);
    }
  },
);

test('the prompts for the main jobs keep what the user wrote, and are listed only where their tools are', async () => {
  const bitget = await loadDefinition('bitget');
  const namesOn = async ({ client }) => (await client.listPrompts()).prompts.map(({ name }) => name);
  const session = await connect(bitget, PREFIXED);
  expect(await namesOn(session)).toEqual(['morning_check', 'review_backtest', 'test_pine_script']);
  expect(await namesOn(await connect(bitget, { args: ['--max-risk', 'read'] }))).toEqual(['morning_check']);

  const script = 'strategy("{symbol}") // for run_parameter_sweep';
  const { messages } = await session.client.getPrompt({ name: 'test_pine_script', arguments: { script } });
  expect(messages[0].content.text).toMatch(
    /^Call `bitget_backtest` .* symbol BTC\/USDT, .* bitget_run_parameter_sweep /,
  );
  expect(messages[0].content.text.split('\n').at(-1)).toBe(script);
});

test('a missing resource and a list cursor that is not ours are invalid params', async () => {
  const { client } = await connect(await loadDefinition('btse'));
  for (const uri of ['btse://nothing', 'btse://price/NOSUCH-PERP', 'btse://account/nobody/summary']) {
    await expect(client.readResource({ uri }), uri).rejects.toMatchObject({ code: -32602 });
  }
  for (const list of ['listTools', 'listPrompts', 'listResources', 'listResourceTemplates']) {
    await expect(client[list]({ cursor: 'stale' }), list).rejects.toMatchObject({ code: -32602 });
  }
});

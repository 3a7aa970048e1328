import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { GoogleGenAI, Type } from '@google/genai';
import { listen } from '@marketglass/testing/loopback';
import { ROOT, SERVERS } from '@marketglass/testing/servers';
import { Agent, MCPServerStdio, RunContext, setTracingDisabled } from '@openai/agents-core';
import { toStrictJsonSchema } from 'openai/lib/transform';
import { afterAll, beforeAll, expect, test } from 'vitest';

/** The fields of Gemini's `Schema`. Its API refuses a request that has any other. */
const GEMINI_FIELDS =
  `anyOf default description enum example format items maxItems maxLength maxProperties maximum minItems
  minLength minProperties minimum nullable pattern properties propertyOrdering required title type`.split(/\s+/);

let mcpServers;
let listed;
let mounted;

// The servers start as `config` prints them, in one agent of OpenAI's Agents SDK. No model is called.
beforeAll(async () => {
  setTracingDisabled(true);
  const words = [join(ROOT, 'bin/marketglass.js'), 'config', '--client', 'cursor', '--demo', '--data-dir', 'off'];
  const config = JSON.parse(spawnSync(process.execPath, words, { env: {} }).stdout);
  const patient = { clientSessionTimeoutSeconds: 50 };
  mcpServers = Object.entries(config.mcpServers).map(
    ([name, entry]) => new MCPServerStdio({ name, ...entry, ...patient }),
  );
  await Promise.all(mcpServers.map((server) => server.connect()));
  listed = (await Promise.all(mcpServers.map((server) => server.listTools()))).flat();
  const agent = new Agent({ name: 'trader', mcpServers, mcpConfig: { convertSchemasToStrict: true } });
  mounted = await agent.getAllTools(new RunContext());
});

afterAll(() => Promise.all(mcpServers.map((server) => server.close())));

test('one agent mounts every tool of every server', () => {
  const names = mounted.map(({ name }) => name);
  expect(names).toEqual(listed.map(({ name }) => name));
  expect([...new Set(names.map((name) => name.split('_')[0]))]).toEqual(SERVERS);
  expect(names.filter((name) => !/^[a-z][a-z0-9_]{0,39}$/.test(name))).toEqual([]);
});

test("every tool passes OpenAI's strict mode", () => {
  expect(mounted.filter(({ strict }) => !strict).map(({ name }) => name)).toEqual([]);
  for (const { name, parameters } of mounted) expect(() => toStrictJsonSchema(parameters), name).not.toThrow();
});

/** The value as a model in strict mode writes it, with null for each property that it leaves out. */
function withNulls(value, schema) {
  const { properties, items } = schema.anyOf?.[0] ?? schema;
  if (Array.isArray(value)) return value.map((item) => withNulls(item, items));
  if (!properties) return value;
  const entries = Object.entries(properties).map(([key, inner]) => [
    key,
    key in value ? withNulls(value[key], inner) : null,
  ]);
  return Object.fromEntries(entries);
}

test('a strict call reaches the server and is understood', async () => {
  const tool = mounted.find(({ name }) => name === 'bitget_run_parameter_sweep');
  const strategy_config = {
    symbols: ['BTC/USDT'],
    timeframe: '1d',
    indicators: [{ name: 'rsi', params: { period: 7 } }],
    entry_conditions: [{ indicator: 'rsi', operator: 'lt', value: 40 }],
    exit_conditions: [{ indicator: 'rsi', operator: 'gt', value: '60' }],
  };
  const args = {
    strategy_config,
    grid: '{"rsi.period": [5, 7]}',
    objective: 'sharpe',
    period: 'ytd',
    end: '2025-07-01',
  };
  const { text } = await tool.invoke(new RunContext(), JSON.stringify(withNulls(args, tool.parameters)));
  expect(JSON.parse(text)).toMatchObject({
    combinations: 2,
    objective: 'sharpe_ratio',
    period_start: '2025-01-01T00:00:00Z',
  });
});

function expectGeminiSchema(schema, path) {
  const { type, anyOf = [], items, properties = {} } = schema;
  expect(GEMINI_FIELDS, path).toEqual(expect.arrayContaining(Object.keys(schema)));
  if (anyOf.length === 0)
    expect(
      Object.values(Type).filter((one) => one !== Type.TYPE_UNSPECIFIED),
      path,
    ).toContain(type);
  if (schema.enum) expect(type, path).toBe(Type.STRING);
  if (type === Type.ARRAY) expectGeminiSchema(items, `${path}[]`);
  for (const form of anyOf) expectGeminiSchema(form, path);
  for (const [name, inner] of Object.entries(properties)) {
    // The conversion drops `additionalProperties`, which would leave a map as an object that can hold nothing.
    if (inner.type === Type.OBJECT) expect(Object.keys(inner.properties ?? {}), `${path}.${name}`).not.toEqual([]);
    expectGeminiSchema(inner, `${path}.${name}`);
  }
}

test("every tool passes Gemini's schema conversion", async () => {
  let sent;
  const { origin } = await listen(async (request, response) => {
    sent = await json(request);
    response.end('{}');
  });
  const gemini = new GoogleGenAI({ vertexai: false, apiKey: 'unused', httpOptions: { baseUrl: origin } });
  const functionDeclarations = listed.map(({ name, inputSchema }) => ({ name, parameters: inputSchema }));
  await gemini.models.generateContent({
    model: 'any',
    contents: 'hello',
    config: { tools: [{ functionDeclarations }] },
  });
  const converted = sent.tools[0].functionDeclarations;
  expect(converted).toHaveLength(listed.length);
  for (const { name, parameters } of converted) expectGeminiSchema(parameters, name);
});

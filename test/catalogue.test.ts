import { connect } from '@marketglass/testing/connect';
import { loadDefinition, SERVERS } from '@marketglass/testing/servers';
import { describe, expect, test } from 'vitest';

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

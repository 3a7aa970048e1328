import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { scratchFolder } from '@marketglass/testing/scratch';
import { build } from 'rolldown';
import { expect, test } from 'vitest';
import { lazySchemas } from './lazy-schemas.ts';

const dist = dirname(fileURLToPath(import.meta.resolve('@modelcontextprotocol/server')));
const sdkFile = readdirSync(dist)
  .map((name) => join(dist, name))
  .find((path) => path.endsWith('.mjs') && readFileSync(path, 'utf8').includes('function registryMaps()'));

const exposing = {
  name: 'exposing',
  transform: (code, id) => (id === sdkFile ? `${code}\nexport { buildSchemas2025, registryMaps, z as zod };` : null),
};

/** Every schema of the 2025 protocol, by its name and by its method, as JSON Schema. */
async function schemasWith(plugins) {
  const file = join(scratchFolder(), 'sdk.mjs');
  await build({ input: sdkFile, platform: 'node', plugins: [...plugins, exposing], output: { file } });
  const { buildSchemas2025, registryMaps, zod } = await import(pathToFileURL(file).href);
  const describe = (schemas) =>
    Object.entries(schemas).map(([name, one]) => [
      name,
      zod.toJSONSchema(one, { io: 'input', unrepresentable: 'any' }),
    ]);
  return [buildSchemas2025(), ...Object.values(registryMaps())].flatMap(describe);
}

test("the SDK's schemas are the same when each is built on first use", async () => {
  const eager = await schemasWith([]);
  expect(eager.length).toBeGreaterThan(150);
  expect(await schemasWith([lazySchemas])).toEqual(eager);
});

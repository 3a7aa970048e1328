// Bundles the server in the current folder into its dist/.
import { rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { assembled } from '@marketglass/testing/assembled';
import { describeServer } from '@marketglass/toolkit/manifest';
import type { ServerDefinition } from '@marketglass/toolkit/server';
import { build, type Plugin } from 'rolldown';
import { apartModule, asCode } from './apart.ts';
import { addLauncher } from './launcher.ts';
import { lazySchemas } from './lazy-schemas.ts';
import { notices } from './notices.ts';
import { piscinaThread } from './piscina.ts';
import { sideFiles } from './side-files.ts';
import { unusedModules } from './unused-modules.ts';
import { unusedSchemas } from './unused-schemas.ts';
import { bundledViewer } from './viewer.ts';

const definitionPath = resolve('src/main.ts');
const definition: ServerDefinition = (await import(pathToFileURL(definitionPath).href)).default;
const manifest = describeServer(definition);
const demoEnvironment = (await definition.loadSimulator()).createSimulator().environment;

const apart = await apartModule(definition);

const GENERATED: Record<string, string> = {
  // Zod compiles each schema on first use. On stdio that would slow the handshake, so it is left on only for HTTP.
  uncompiled: `
    import { config } from 'zod';
    config({ jitless: !process.argv.includes('--http') && !process.env.MARKETGLASS_HTTP });`,
  start: `
    import 'uncompiled';
    import { config } from 'zod';
    import { runProgram } from '@marketglass/toolkit/cli/run';
    const withCompiledSchemas = (load) => () => {
      config({ jitless: false });
      return load();
    };
    const loadDefinition = withCompiledSchemas(async () => (await import(${JSON.stringify(definitionPath)})).default);
    runProgram({
      manifest: ${asCode(manifest)},
      demoEnvironment: ${asCode(demoEnvironment)},
      loadDefinition,
      loadApart: ${apart && "withCompiledSchemas(async () => (await import('apart')).makeApart(loadDefinition))"},
    });`,
  apart: apart ?? '',
  // The SDK's default validator is Ajv, which serves only elicitation. We use none, and it would slow every start.
  '@modelcontextprotocol/server/_shims': `
    export const process = globalThis.process;
    export class DefaultJsonSchemaValidator {}`,
};

const generatedModules: Plugin = {
  name: 'generated-modules',
  resolveId: (id) => (Object.hasOwn(GENERATED, id) ? `\0${id}` : null),
  load: (id) => GENERATED[id.slice(1)],
};

await rm('dist', { recursive: true, force: true });
await build({
  input: { start: 'start' },
  platform: 'node',
  // Optional parts of ccxt, ws and Piscina that we do not use.
  external: [/^protobufjs/, 'bufferutil', 'utf-8-validate', '@napi-rs/nice'],
  plugins: [
    generatedModules,
    unusedModules,
    unusedSchemas,
    lazySchemas,
    assembled,
    piscinaThread,
    bundledViewer,
    sideFiles,
    notices,
  ],
  // CommonJS, since only that can be started from kept bytecode on Node 20.
  output: { dir: 'dist', format: 'cjs', dynamicImportInCjs: false, strict: true, minify: true, comments: false },
});
// For the `config` command, which describes the other servers without starting them.
await writeFile('dist/manifest.json', JSON.stringify(manifest));
addLauncher(manifest);

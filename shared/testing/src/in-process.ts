import type { Environment } from '@marketglass/core/settings';
import { createApp } from '@marketglass/toolkit/app';
import type { AppSetup } from '@marketglass/toolkit/app-setup';
import { readOptions } from '@marketglass/toolkit/cli/options';
import { describeServer, type Manifest } from '@marketglass/toolkit/manifest';
import { LOCAL_CALLER } from '@marketglass/toolkit/policy/enforcer';
import type { ServerDefinition } from '@marketglass/toolkit/server';
import { createMcpServer } from '@marketglass/toolkit/transport/mcp-server';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { SHOWS_PAGES } from './clients.ts';
import { outputValidator } from './output-validator.ts';

const manifests = new WeakMap<ServerDefinition, Manifest>();

interface Setup {
  args: string[];
  environment: Environment;
  overrides: AppSetup['overrides'];
  /** Makes it a client of MCP Apps. */
  showsPages?: boolean;
}

/** A real MCP client joined to a server that runs from source in this process. It has no disk store unless it is given a folder. */
export async function connectInProcess(server: ServerDefinition, { args, environment, overrides, showsPages }: Setup) {
  const manifest = manifests.get(server) ?? describeServer(server);
  manifests.set(server, manifest);
  const options = readOptions(args, { MARKETGLASS_DATA_DIR: 'off', ...environment });
  const app = await createApp({ manifest, loadDefinition: async () => server, options, environment, overrides });
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  await createMcpServer(app, LOCAL_CALLER).connect(serverSide);
  const client = new Client(
    { name: 'in-process', version: '1' },
    { jsonSchemaValidator: outputValidator, ...(showsPages && SHOWS_PAGES) },
  );
  await client.connect(clientSide);
  return {
    client,
    async close() {
      await client.close();
      await app.close();
    },
  };
}

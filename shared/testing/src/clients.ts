import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { ownStore } from './own-store.ts';

const IDENTITY = { name: 'marketglass-scripts', version: '1' };

export const CURRENT_PROTOCOL = { versionNegotiation: { mode: { pin: '2026-07-28' } } };

export const SHOWS_PAGES = {
  capabilities: { extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } } },
};

/** Starts `node ...args`. The child gets `env`, an empty store and the SDK's few safe variables, so no real key reaches it. */
export async function connectByStdio(args: string[], env: Record<string, string> = {}, options = {}) {
  const client = new Client(IDENTITY, options);
  const store = ownStore();
  const transport = new StdioClientTransport({ command: process.execPath, args, env: { ...store.env, ...env } });
  client.onclose = store.remove;
  await client.connect(transport);
  return Object.assign(client, { pid: transport.pid });
}

export async function connectByHttp(url: string, token?: string): Promise<Client> {
  const client = new Client(IDENTITY, CURRENT_PROTOCOL);
  const requestInit = token ? { headers: { authorization: `Bearer ${token}` } } : {};
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  return client;
}

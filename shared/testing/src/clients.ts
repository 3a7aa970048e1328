import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const IDENTITY = { name: 'marketglass-scripts', version: '1' };

export const CURRENT_PROTOCOL = { versionNegotiation: { mode: { pin: '2026-07-28' } } };

/** Starts `node ...args`. The child gets `env` and the SDK's few safe variables, so no real key reaches it. */
export async function connectByStdio(args: string[], env: Record<string, string> = {}, options = {}) {
  const client = new Client(IDENTITY, options);
  const transport = new StdioClientTransport({ command: process.execPath, args, env });
  await client.connect(transport);
  return Object.assign(client, { pid: transport.pid });
}

export async function connectByHttp(url: string, token?: string): Promise<Client> {
  const client = new Client(IDENTITY, CURRENT_PROTOCOL);
  const requestInit = token ? { headers: { authorization: `Bearer ${token}` } } : {};
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  return client;
}

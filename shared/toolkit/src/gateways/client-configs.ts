import { stringify as toToml } from 'smol-toml';
import type { Launch } from './launch.ts';

type Entry = Launch & { env?: Record<string, string> };

interface ClientConfig {
  /** Where the snippet goes. */
  place: string;
  write(server: string, entry: Entry): string;
}

const mcpServers = (server: string, entry: Entry) => JSON.stringify({ mcpServers: { [server]: entry } }, null, 2);

export const CLIENT_CONFIGS = {
  'claude-desktop': { place: 'claude_desktop_config.json (Settings, Developer, Edit Config)', write: mcpServers },
  'claude-code': { place: '.mcp.json in your project', write: mcpServers },
  cursor: { place: '~/.cursor/mcp.json', write: mcpServers },
  vscode: {
    place: '.vscode/mcp.json',
    write: (server, entry) => JSON.stringify({ servers: { [server]: { type: 'stdio', ...entry } } }, null, 2),
  },
  codex: { place: '~/.codex/config.toml', write: (server, entry) => toToml({ mcp_servers: { [server]: entry } }) },
} satisfies Record<string, ClientConfig>;

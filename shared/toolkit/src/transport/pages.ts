// MCP Apps: a tool that draws names one page, and a client that can show it hands it each result.
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { ToolEntry } from '../manifest.ts';

const EXTENSION = 'io.modelcontextprotocol/ui';

export const PAGE_RESOURCE = {
  uri: 'ui://marketglass/figure.html',
  name: 'Figure page',
  description: "Shows a result's figure as an interactive page. It holds no data.",
  mimeType: 'text/html;profile=mcp-app',
};

export const PAGES_CAPABILITY = { [EXTENSION]: {} };

/** The flat key is for clients that came before the nested one. */
export const pageLabels = ({ drawsWith }: ToolEntry) =>
  drawsWith && { ui: { resourceUri: PAGE_RESOURCE.uri }, 'ui/resourceUri': PAGE_RESOURCE.uri };

/** A 2026 client says so in each request, and a 2025 one as it connects, which stateless HTTP does not remember. */
export function showsPages(server: Server, { mcpReq }: ServerContext): boolean {
  const envelope: { [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities } = mcpReq.envelope ?? {};
  const capabilities = envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
  const { mimeTypes } = capabilities?.extensions?.[EXTENSION] ?? {};
  return Array.isArray(mimeTypes) && mimeTypes.includes(PAGE_RESOURCE.mimeType);
}

export async function readPage() {
  const { uri, mimeType } = PAGE_RESOURCE;
  const { appPage } = await import('@marketglass/charts/page/html');
  return { contents: [{ uri, mimeType, text: await appPage() }] };
}

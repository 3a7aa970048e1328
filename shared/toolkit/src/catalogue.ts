import type { ToolEntry } from './manifest.ts';

export const CATALOGUE_RESOURCE = {
  uri: 'marketglass://catalogue',
  name: 'catalogue',
  description: "Each tool's risk class, the reason for it, the venue routes it may reach and a hash of its schemas",
};

/** What a reviewer or a gateway needs to know of each tool. */
export function catalogueOf(server: string, tools: readonly ToolEntry[]) {
  return {
    server,
    tools: tools.map(({ name, title, risk, riskReason, routes, schemaHash }) => ({
      name,
      title,
      risk,
      risk_reason: riskReason,
      routes,
      schema_hash: schemaHash,
    })),
  };
}

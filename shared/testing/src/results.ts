import { ERROR_META_KEY, textOf } from '@marketglass/toolkit/result';
import type { Table } from '@marketglass/toolkit/table';
import type { RawArguments } from '@marketglass/toolkit/tool';
import type { CallToolResult } from '@modelcontextprotocol/client';

export interface ToolCaller {
  callTool(request: { name: string; arguments: RawArguments }): Promise<unknown>;
}

/** A table's rows as objects. */
export function records({ columns, rows }: Table) {
  return rows.map((row) => Object.fromEntries(columns.map((name, index) => [name, row[index]])));
}

export function callsOn(client: ToolCaller) {
  // Through JSON, as on a wire: the in-memory transport would keep keys whose value is undefined.
  const raw = async (name: string, args: RawArguments = {}): Promise<CallToolResult> =>
    JSON.parse(JSON.stringify(await client.callTool({ name, arguments: args })));
  return {
    /** The whole result, images included. */
    raw,
    /** The structured result of a call that must succeed. */
    async call(name: string, args?: RawArguments) {
      const result = await raw(name, args);
      if (result.isError) throw new Error(`${name} failed: ${textOf(result)}`);
      return result.structuredContent as Record<string, unknown>;
    },
    /** The code and message of a call that must fail. */
    async failure(name: string, args?: RawArguments) {
      const result = await raw(name, args);
      if (!result.isError) throw new Error(`${name} succeeded: ${textOf(result).slice(0, 500)}`);
      return { ...(result._meta?.[ERROR_META_KEY] as object), message: textOf(result) };
    },
  };
}

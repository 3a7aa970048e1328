import { isRecord } from '@marketglass/core/collections';

/**
 * Quoted text, which is a user's or a venue's, or else a word that could name a tool. A part of a path could not.
 * A plain word, such as `backtest`, names one only in backticks.
 */
const QUOTE_OR_NAME = /"(?:[^"\\\n]|\\.)*"|(?<=`)[a-z]+(?=`)|(?<![\w./\\-])[a-z]+(?:_[a-z\d]+)+(?![\w/\\-]|\.\w)/g;

/** The keys of a result that hold our own sentences. All else is data. */
const HINT_KEYS = ['warnings', 'usage', 'verdict', 'assumptions'];

interface NamedTools {
  name: string;
  tools: readonly { name: string }[];
  resources?: readonly { tool: string }[];
}

export type Rename = (text: string) => string;

export const namesIn = (text: string): string[] => text.match(QUOTE_OR_NAME) ?? [];

/** Shared code names a tool without the server's prefix. This gives each such name as the server lists it. */
export function hintRenamer({ name: server, tools }: NamedTools): Rename {
  const listed = new Set(tools.map(({ name }) => name));
  const rename = (word: string) => (!listed.has(word) && listed.has(`${server}_${word}`) ? `${server}_${word}` : word);
  return (text) => text.replace(QUOTE_OR_NAME, rename);
}

function renameWithin(value: unknown, rename: Rename): unknown {
  if (typeof value === 'string') return rename(value);
  if (Array.isArray(value)) return value.map((item) => renameWithin(item, rename));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, renameWithin(item, rename)]));
}

export function withRenamedHints(result: Record<string, unknown>, rename: Rename): Record<string, unknown> {
  const hints = HINT_KEYS.filter((key) => key in result).map((key) => [key, renameWithin(result[key], rename)]);
  return { ...result, ...Object.fromEntries(hints) };
}

/** Renames the tools that descriptions, instructions and prompts mention. */
export function withRenamedTexts<Server extends NamedTools>(manifest: Server): Server {
  const rename = hintRenamer(manifest);
  const isText = (key: string) => ['description', 'instructions', 'text'].includes(key);
  const revive = (key: string, value: unknown) => (isText(key) && typeof value === 'string' ? rename(value) : value);
  return JSON.parse(JSON.stringify(manifest), revive);
}

/** A manifest or a definition, with the server's name before each tool's name that lacks it. */
export function withPrefixedTools<Server extends NamedTools>(server: Server): Server {
  const prefixed = (name: string) => (name.startsWith(`${server.name}_`) ? name : `${server.name}_${name}`);
  return {
    ...server,
    tools: server.tools.map((tool) => ({ ...tool, name: prefixed(tool.name) })),
    resources: server.resources?.map((resource) => ({ ...resource, tool: prefixed(resource.tool) })),
  };
}

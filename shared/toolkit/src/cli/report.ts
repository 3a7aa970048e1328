import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { savedPage } from '@marketglass/charts/page/html';
import { PAGE_META_KEY } from '@marketglass/charts/page/meta';
import { invalidInput, messageOf } from '@marketglass/core/errors';
import { normalizeName } from '@marketglass/core/names';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { namesJob } from '../jobs/job-arguments.ts';
import type { ToolEntry } from '../manifest.ts';
import type { RawArguments } from '../tool.ts';

/** The ending keeps a slip from writing over a data file. */
function checkPath(path: string): void {
  if (!/\.html?$/i.test(path)) throw invalidInput(`--report takes a file name that ends in .html, not "${path}".`);
  const folder = dirname(resolve(path));
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  throw invalidInput(`--report cannot write in "${folder}", which is not a folder.`);
}

async function save(path: string, tool: ToolEntry, result: CallToolResult): Promise<string> {
  const packed = result._meta?.[PAGE_META_KEY];
  if (typeof packed !== 'string') {
    const advice = `A job has one once it has ended, if it was begun with ${JSON.stringify(tool.drawsWith)}.`;
    throw invalidInput(`This result has no figure, so no page was saved.${tool.isLong ? ` ${advice}` : ''}`);
  }
  await writeFile(path, await savedPage(packed)).catch((error) => {
    throw invalidInput(`--report could not write its page: ${messageOf(error)}`);
  });
  return resolve(path);
}

/** Checks that `--report` can be obeyed, before any work is done. */
export function planReport(path: string, tool: ToolEntry, tools: ToolEntry[]) {
  const { drawsWith } = tool;
  if (!drawsWith) {
    const others = tools.filter((other) => other.drawsWith).map(({ name }) => name);
    const advice = others.length > 0 ? `These draw: ${others.join(', ')}.` : 'No tool of this server draws.';
    throw invalidInput(`${tool.name} draws nothing, so --report has no page to save. ${advice}`);
  }
  checkPath(path);
  const added = Object.keys(drawsWith).map(normalizeName);
  return {
    /** Adds whatever makes the tool draw. */
    argumentsFor(args: RawArguments): RawArguments {
      if (tool.isLong && namesJob(args)) return args;
      const own = Object.entries(args).filter(([name]) => !added.includes(normalizeName(name)));
      return { ...Object.fromEntries(own), ...drawsWith };
    },
    /** Gives the file's whole path. */
    save: (result: CallToolResult) => save(path, tool, result),
  };
}

import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { isRecord } from '@marketglass/core/collections';
import { invalidInput, messageOf } from '@marketglass/core/errors';
import { decodeText } from '@marketglass/core/file-contents';
import { fromJsonText } from '../forgiving-input.ts';
import type { ToolEntry } from '../manifest.ts';
import type { RawArguments } from '../tool.ts';
import { MAX_MESSAGE_BYTES } from '../transport/mcp-server.ts';

async function readText(stream: Readable, path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of stream) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MAX_MESSAGE_BYTES) throw new Error(`they are over ${MAX_MESSAGE_BYTES / 2 ** 20} MiB`);
    }
  } catch (error) {
    throw invalidInput(`The arguments in ${path} cannot be read: ${messageOf(error)}.`);
  }
  return decodeText({ path, bytes: Buffer.concat(chunks) });
}

async function textOf(operand: string): Promise<string> {
  if (operand === '-') return readText(process.stdin, 'stdin');
  const path = operand.slice(1);
  return operand.startsWith('@') ? readText(createReadStream(path), path) : operand;
}

/** A call's arguments: a JSON object as typed, in the file that `@FILE` names, or on stdin for `-`. */
export async function readCallArguments(tool: ToolEntry, [operand = '{}', ...extra]: string[]): Promise<RawArguments> {
  const args = extra.length === 0 && fromJsonText(await textOf(operand), 'The argument object');
  if (isRecord(args)) return args;
  const typed = `Give the arguments as one quoted JSON object, such as '${JSON.stringify(tool.example)}'.`;
  throw invalidInput(`${typed} Write @FILE to read that object from a file, or - to read it from stdin.`);
}

import { invalidInput, messageOf } from '@marketglass/core/errors';
import { requireHeap } from '@marketglass/core/heap';
import { MAX_FILE_BARS, MAX_FILE_CELLS, occursOver, tooMany } from './limits.ts';

const HEAP_PER_CHARACTER = 8;

export function parseJson(text: string): unknown {
  if (occursOver(MAX_FILE_BARS + 10_000, text, '[', '{')) throw tooMany('rows', MAX_FILE_BARS);
  if (occursOver(MAX_FILE_CELLS, text, ',')) throw tooMany('values', MAX_FILE_CELLS);
  // Where the data is in columns, the first of them is as long as any.
  if (occursOver(MAX_FILE_BARS, text.slice(0, text.search(/[\]}]/)), ',')) throw tooMany('rows', MAX_FILE_BARS);
  requireHeap(HEAP_PER_CHARACTER * text.length);
  // Python writes a missing value as NaN, and pandas can write a record to a line.
  const values = text.replace(/([:,[] ?)NaN(?=[\s,\]}])/g, '$1null');
  const strict = /^\{.*\}\s*\n\{/.test(values.slice(0, 10_000)) ? `[${values.replace(/\n(?=\{)/g, ',')}]` : values;
  try {
    return JSON.parse(strict);
  } catch (error) {
    // The parser's own message quotes the text, which may be a file of keys.
    const position = /in JSON at position (\d+)/.exec(messageOf(error))?.[1];
    const place = position === undefined ? '' : ` at character ${Number(position) + 1} or near it`;
    const advice = 'Check that it is whole, with double quotation marks and no comments or trailing commas.';
    throw invalidInput(`The candle data is not valid JSON${place}. ${advice}`);
  }
}

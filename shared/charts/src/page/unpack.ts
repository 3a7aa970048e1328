import type { Figure } from '../figure.ts';
import { type PackedFigure, unpackColumn } from './columns.ts';

function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** Reads what `packFigure` wrote. Every column is then a plain array, and equal columns are the same one. */
export async function unpackFigure(base64: string): Promise<Figure> {
  const unzipped = new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream('gzip'));
  const packed = (await new Response(unzipped).json()) as PackedFigure;
  const columns = packed.columns.map(unpackColumn);
  return JSON.parse(packed.figure, (_key, value) => (value?.$column === undefined ? value : columns[value.$column]));
}

import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { CodedError } from '@marketglass/core/errors';
import { holdsSecret, redact } from '@marketglass/core/secrets';
import type { Figure } from '../figure.ts';
import { packColumn } from './columns.ts';
import { fitted } from './fit.ts';

/** With the page's own code, this keeps a saved file under 5 MB. */
const MAX_PACKED_CHARACTERS = 4_800_000;
const MAX_SHRINKING = 256;

const bytesOf = (column: Float64Array) => Buffer.from(column.buffer, column.byteOffset, column.byteLength);

function toJson(figure: Figure): string {
  const columns: Float64Array[] = [];
  const json = JSON.stringify(figure, (_key, value: unknown) => {
    if (!(value instanceof Float64Array)) return value;
    // Prices, equity and benchmark mostly have the same times.
    const place = columns.findIndex((column) => bytesOf(column).equals(bytesOf(value)));
    return { $column: place >= 0 ? place : columns.push(value) - 1 };
  });
  // Keys are hidden now, since nothing later can see into compressed data.
  const hide = (_key: string, value: unknown) => (typeof value === 'string' ? redact(value) : value);
  const safe = holdsSecret(json) ? JSON.stringify(JSON.parse(json), hide) : json;
  return JSON.stringify({ figure: safe, columns: columns.map(packColumn) });
}

/** A figure as gzipped JSON in base64, in which no text can act as markup. One that is too large loses detail, and says so. */
export async function packFigure(figure: Figure): Promise<string> {
  for (let shrinking = 1; shrinking <= MAX_SHRINKING; shrinking *= 2) {
    const packed = (await promisify(gzip)(toJson(fitted(figure, shrinking)), { level: 3 })).toString('base64');
    if (packed.length <= MAX_PACKED_CHARACTERS) return packed;
  }
  throw new CodedError('limit_exceeded', 'The figure is too large for a page. Ask for less at a time.');
}

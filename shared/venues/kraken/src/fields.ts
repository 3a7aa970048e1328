import { isRecord } from '@marketglass/core/collections';
import { rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';

/** Kraken sends many lists as objects. Each key becomes its row's `id`. */
export function keyedRows<Row>(row: z.ZodType<Row>) {
  return z
    .record(z.string(), z.unknown())
    .transform((rows): unknown =>
      Object.entries(rows).map(([id, value]) => (isRecord(value) ? { ...value, id } : value)),
    )
    .pipe(rowsOf(row));
}

/** LUNA and UST kept their codes on Kraken when other venues renamed them. ETH2 is staked ETH. */
const USUAL_CODES = new Map([
  ['XBT', 'BTC'],
  ['XDG', 'DOGE'],
  ['ETH2', 'ETH'],
  ['LUNA', 'LUNC'],
  ['LUNA2', 'LUNA'],
  ['UST', 'USTC'],
]);

/** The code that other venues use for one of Kraken's short names. */
export function usualCode(name: string): string {
  return USUAL_CODES.get(name.toUpperCase()) ?? name.toUpperCase();
}

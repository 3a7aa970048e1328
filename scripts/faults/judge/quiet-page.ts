import { parseJson } from '@marketglass/gate/reply';
import type { Difference } from './differences.ts';
import { isCount } from './excuses.ts';
import { namesSum } from './topics.ts';

/** A reply that was sent in place of another. */
export interface Swap {
  sent: string;
  due: string;
}

function longestList(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  return typeof value === 'object' && value ? Math.max(0, ...Object.values(value).map(longestList)) : 0;
}

/**
 * The one fault that no client can notice. The venue's own answer for a span with no rows is sent again for the next
 * span, so the reply is byte for byte a quiet account's. That can explain the loss of the rows in the replaced reply,
 * and the counts and sums over them. It explains nothing else.
 */
export function isQuietPage({ sent, due }: Swap, differences: Difference[]): boolean {
  const lostRows = longestList(parseJson(due));
  if (longestList(parseJson(sent)) > 0 || lostRows === 0) return false;
  return differences.every((difference) => {
    const { kind, table, row, column = '', value } = difference;
    if (isCount(difference)) return Number(value) < Number(row[column]);
    if (namesSum(table, column, 'entries')) return true;
    const ids = String(row.id).match(/[\w-]{6,}/g) ?? [];
    return kind === 'missing row' && /^(fills|entries|orders)$/.test(table) && ids.some((id) => due.includes(id));
  });
}

import type { Answer } from './answer.ts';

/** Headline figures, with the table and column that each adds up. */
const HEADLINES = [
  ['net_worth', 'accounts', 'value'],
  ['net_worth', 'assets', 'value'],
  ...['realized_pnl', 'fees_paid', 'funding_paid', 'net_pnl', 'deposits', 'withdrawals'].map((name) => [
    name,
    'pnl',
    name,
  ]),
];
/** Each row is rounded by itself. */
const ROUNDING = 0.01;

/** A sum that a warning excuses must still be the sum of the rows beside it. Says which one is not. */
export function brokenSum({ fields, tables, cursor }: Answer): string | undefined {
  for (const [field = '', table = '', column = ''] of HEADLINES) {
    const [headline, rows] = [fields.get(field), tables.get(table)];
    if (typeof headline !== 'number' || !rows || cursor) continue;
    const total = rows.reduce((sum, row) => sum + Number(row[column] ?? 0), 0);
    if (Math.abs(total - headline) > ROUNDING * rows.length)
      return `${field} is ${headline}, and ${table} add up to ${total}`;
  }
  return undefined;
}

// Checks what a tool only passes on, such as a fee, a size or a project's id, against the venue's own replies.
import type { Subject } from '../subjects.ts';
import type { Check } from './check.ts';

/** By `table.column`, with no table for a field. */
const COPIED = new RegExp(
  `^(${[
    '(fees|markets)\\.(maker|taker)_fee',
    'markets\\.max_leverage',
    '(orderbook\\.)?(bids|asks)\\.price',
    'leverage\\.leverage',
    'tiers\\.(level|risk_limit|.*_rate)',
    'ratios\\.(long|short)',
    'margin\\..*',
    'wallets\\.usdt_value',
    'projects\\.(project_id|name|lean_version_id)',
    'collaborators\\.(user_id|name|permission)',
    'nodes\\.(id|name|sku|cpu|ram)',
    'files\\.name',
    'optimizations\\.(optimization_id|name)',
    'objects\\.(key|bytes|mime)',
    'versions\\.(id|name|ref)',
    'diverging_orders\\.(symbol|average_price|fee)',
    '\\.(credit_balance|bytes|bytes_used|md5|risk_limit|deploy_id)',
  ].join('|')})$`,
);

const STRING_OR_NUMBER = /"([^"]*)"|(-?[\d.]+(?:e-?\d+)?)/g;

export function checkCopied({ name, truth, exchanges }: Subject, check: Check): void {
  const parts = [['', [Object.fromEntries(truth.fields)]] as const, ...truth.allRows];
  const cells = parts.flatMap(([table, rows]) =>
    rows.flatMap((row) => Object.entries(row).map(([column, value]) => ({ place: `${table}.${column}`, value }))),
  );
  const copied = cells.filter(({ place }) => COPIED.test(place) || (name === 'read_compile' && place === 'logs.text'));
  if (copied.length === 0) return;
  const texts = exchanges.flatMap(({ body }) =>
    [...body.matchAll(STRING_OR_NUMBER)].map(([, text, number]) => text ?? number),
  );
  const sent = new Set<unknown>([...texts, ...texts.map(Number)]);
  for (const { place, value } of copied) check.value(`${place}, ${value}, is in a reply`, sent.has(value), true);
}

import { groupBy } from '@marketglass/core/collections';
import { sum, sumOrNull } from '@marketglass/core/decimal';
import type { Fill } from '@marketglass/markets/model/fill';
import { toTable } from '@marketglass/toolkit/table';
import type { LedgerEntry } from '@marketglass/venue-btse';

const KINDS_UNKNOWN = 'Some entries have a type or status that we do not know, and stand apart in totals.';

/** Sums the whole range, so that a month's fees take one call, however many pages of fills there are. */
export function fillTotals(fills: readonly Fill[]) {
  const rows = [...groupBy(fills, ({ feeCurrency }) => feeCurrency)].map(([fee_currency, group]) => ({
    fee_currency,
    fills: group.length,
    fees: sumOrNull(group.map(({ fee }) => fee)),
  }));
  return { totals: toTable(rows) };
}

export function ledgerTotals(entries: readonly LedgerEntry[]) {
  const groups = groupBy(entries, ({ type, status, asset }) => `${type} ${status} ${asset}`);
  const rows = [...groups.values()].map((group) => {
    const { type, status, asset } = group[0];
    const amount = sum(group.map((entry) => entry.amount));
    const fees = sumOrNull(group.map(({ fee }) => fee));
    return { type, status, asset, entries: group.length, amount, fees };
  });
  const isKnown = rows.every(({ type, status }) => !`${type} ${status}`.includes('unknown_'));
  return { totals: toTable(rows), warnings: isKnown ? [] : [KINDS_UNKNOWN] };
}

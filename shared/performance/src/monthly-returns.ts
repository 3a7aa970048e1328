import { returnBetween } from './figures.ts';

/** The change in equity over each calendar month that has bars, in the zone `zoneMs` east of UTC. */
export function monthlyReturns(time: Float64Array, equity: Float64Array, start: number, zoneMs = 0) {
  const months = [];
  let before = start;
  for (let bar = 0; bar < time.length; bar++) {
    const date = new Date(time[bar]! + zoneMs);
    const nextMonth = Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1) - zoneMs;
    while (bar + 1 < time.length && time[bar + 1]! < nextMonth) bar++;
    const after = equity[bar]!;
    const return_pct = before > 0 ? 100 * returnBetween(before, after) : null;
    months.push({ month: date.toISOString().slice(0, 7), pnl: after - before, return_pct });
    before = after;
  }
  return months;
}

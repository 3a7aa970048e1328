import type { Portfolio } from '../simulation/portfolio.ts';
import { type Condition, describeCondition, type Strategy } from './rules.ts';
import { countSet } from './signals/bits.ts';

export type Diagnostic = ReturnType<typeof diagnose>[number];

function statusOf(hits: number, valid: number) {
  if (valid === 0) return 'never_defined';
  if (hits === 0) return 'never_true';
  return hits === valid ? 'always_true' : 'ok';
}

/** How often each condition held in the window, market by market. */
export function diagnose({ parts, study }: Portfolio, strategy: Strategy, conditions: readonly Condition[]) {
  return study.markets.flatMap(({ symbol, bars, first }, market) =>
    conditions.map((condition) => {
      const { maker } = parts[market]!;
      const end = bars.time.length;
      const valid = countSet(maker.comparison(condition, strategy).defined, first, end);
      const hits = countSet(maker.holds(condition, strategy), first, end);
      return {
        symbol,
        condition: describeCondition(condition, strategy),
        hits,
        hit_pct: valid > 0 ? (100 * hits) / valid : null,
        valid_bars: valid,
        nan_bars: end - first - valid,
        status: statusOf(hits, valid),
      };
    }),
  );
}

/** The conditions that held on no bar of any market, each with the reason. */
export function neverHeld(diagnostics: readonly Diagnostic[]): string[] {
  return [...new Set(diagnostics.map(({ condition }) => condition))].flatMap((condition) => {
    const rows = diagnostics.filter((row) => row.condition === condition);
    if (rows.some(({ hits }) => hits > 0)) return [];
    return rows.some((row) => row.valid_bars > 0)
      ? `"${condition}" never held.`
      : `"${condition}" was never defined: there are too few bars for its indicator, or the data lacks its column.`;
  });
}

interface SignalCounts {
  entries: number;
  cancelled: number;
  unaffordable: number;
}

export function whyNoTrades(diagnostics: readonly Diagnostic[], counts: SignalCounts): string {
  if (diagnostics.length === 0) return 'There are no entry conditions, and an empty list never fires.';
  if (counts.unaffordable > 0)
    return 'The cash never bought one whole share. Raise starting_balance or trade_size_pct.';
  if (counts.entries > 0) return 'The only entry signal came on the last bar, with no next open to fill it at.';
  if (counts.cancelled > 0) return 'Every entry signal was cancelled by an exit or an opposite entry on the same bar.';
  const reasons = neverHeld(diagnostics);
  if (reasons.length > 0) return reasons.join(' ');
  return 'Each entry condition held at times, but never all on the same bar. Entry conditions are ANDed.';
}

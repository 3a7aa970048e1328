import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Draft } from './draft.ts';

const MIN_SERIES_LENGTH = 3;

const wordsOf = ({ symbol = '' }: Draft) =>
  ` ${symbol
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()} `;

/**
 * A slip in one row's symbol would make a market of that row, with its own share of the balance. A symbol that really
 * traded once has a name of its own, and a time at which others traded too.
 */
export function refuseMisspeltSymbols(drafts: Draft[]): void {
  const named = drafts.filter(({ symbol }) => symbol !== undefined);
  const lone = named.filter(({ length }) => length === 1);
  const series = named.filter(({ length }) => length >= MIN_SERIES_LENGTH);
  if (lone.length === 0 || series.length === 0) return;
  const loneTimes = new Set(lone.map(({ bars }) => bars.time[0]));
  const others = series.map((draft) => ({
    symbol: draft.symbol,
    words: wordsOf(draft),
    times: new Set(draft.bars.time.subarray(0, draft.length).filter((time) => loneTimes.has(time))),
  }));
  for (const draft of lone) {
    const words = wordsOf(draft);
    const withoutThatBar = others.filter(({ times }) => !times.has(draft.bars.time[0] ?? 0));
    const owner =
      withoutThatBar.find((other) => words.includes(other.words)) ??
      (withoutThatBar.length === others.length && withoutThatBar[0]);
    if (!owner) continue;
    const problem = `Row ${draft.rows[0]} alone is for ${quote(draft.symbol, 40)}, at a time when ${quote(owner.symbol, 40)} has no bar`;
    throw invalidInput(`${problem}. Correct its symbol, or remove the row.`);
  }
}

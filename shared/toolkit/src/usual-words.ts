import { normalizeName } from '@marketglass/core/names';

/** What traders say for a choice, other than its name without a unit or a plural. */
const USUAL_WORDS: Record<string, string[]> = {
  total_return_pct: ['return', 'net_profit', 'profit', 'pnl'],
  annualized_return_pct: ['annualised_return', 'annual_return', 'cagr'],
  max_drawdown_pct: ['drawdown', 'max_dd', 'mdd'],
  canceled: ['cancelled'],
  partially_filled: ['partial'],
  day: ['daily', 'date'],
  month: ['monthly'],
  year: ['yearly'],
};

const stemOf = (word: string) => normalizeName(word).replace(/(pct|percent|ratio|%|s)$/, '');

/** The one choice that a word plainly means, so that `Sharpe` is `sharpe_ratio`. Undefined if there is none, or several. */
export function findChoice(word: string, choices: string[]): string | undefined {
  const exact = choices.find((choice) => normalizeName(choice) === normalizeName(word));
  if (exact !== undefined) return exact;
  const means = (choice: string) => [choice, ...(USUAL_WORDS[choice] ?? [])].map(stemOf).includes(stemOf(word));
  const meant = choices.filter(means);
  return meant.length === 1 ? meant[0] : undefined;
}

// What can be asked of a source that holds only a part of a run.
import { invalidInput } from '@marketglass/core/errors';
import { type Completeness, incomplete } from '@marketglass/venue-quantconnect';
import type { Backtest } from '@marketglass/venue-quantconnect/lean';

const GIVE_RESULT = 'Give the full result file.';

/** Refuses a question about single trades, or their tags, that the source cannot answer. */
export function requireTrades({ kind }: Backtest, { tag }: { tag?: string | undefined } = {}): void {
  if (kind === 'summary') {
    throw invalidInput(`This file is a summary, which holds statistics but no orders or trades. ${GIVE_RESULT}`);
  }
  if (tag !== undefined && (kind === 'trades' || kind === 'events')) {
    throw invalidInput(`tag cannot be obeyed, since this file holds no tags. ${GIVE_RESULT}`);
  }
}

export function missingOrdersWarning({ kind }: Backtest): Completeness | false {
  if (kind === 'summary') {
    return incomplete(
      `A summary holds no orders or trades, so the tables are empty and the figures are LEAN's own, unchecked. ${GIVE_RESULT}`,
    );
  }
  return kind === 'trades' && incomplete('A trades CSV holds no orders, so what needs them is null or empty.');
}

import type { Column } from '@marketglass/backtest/indicators/indicator';
import type { Bars } from '@marketglass/core/bars';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';

const ESTIMATED_QUOTE_VOLUME =
  "Estimated where the data does not give it: volume times the mean of the bar's high, low and close.";

/**
 * Adds a note to the `known` assumptions when a call reads a quote volume that is estimated. Refuses a call that
 * reads the volume of data that has none, since every condition on it would be false.
 */
export function volumeAssumptions(
  columns: readonly Column[],
  markets: readonly { symbol: string; bars: Bars }[],
  known: Record<string, string> | undefined,
): Record<string, string> | undefined {
  const used = columns.find((column) => column === 'volume' || column === 'quote_volume');
  const withoutVolume = used && markets.find(({ bars }) => bars.volume.every(Number.isNaN));
  if (withoutVolume) {
    const advice = 'Use candles that have it, or leave it out.';
    throw invalidInput(
      `${used} is used, but the candles of ${quote(withoutVolume.symbol, 40)} have no volume. ${advice}`,
    );
  }
  const isEstimated =
    columns.includes('quote_volume') && markets.some(({ bars }) => bars.quoteVolume?.some(Number.isNaN) ?? true);
  return isEstimated ? { ...known, quote_volume: ESTIMATED_QUOTE_VOLUME } : known;
}

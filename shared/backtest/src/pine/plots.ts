import type { Bars } from '@marketglass/core/bars';
import { isoTime } from '@marketglass/core/time';
import type { Plot, RunResult } from '@marketglass/pine/script';
import type { PlotLine } from '../strategy/strategy.ts';

const MAX_TITLE_LENGTH = 60;
const MAX_LOGS = 20;
const MAX_LOG_LENGTH = 150;

export const shorten = (text: string, length: number) => (text.length > length ? `${text.slice(0, length)}…` : text);

/** A name for each plot. Titles need not differ in Pine, so a repeated one is numbered. */
export function plotNames(plots: readonly Plot[], reserved: readonly string[] = []): string[] {
  const taken = new Set(['__proto__', ...reserved]);
  return plots.map(({ title }) => {
    const stem = shorten(title, MAX_TITLE_LENGTH) || 'Plot';
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem} ${count}`;
    taken.add(name);
    return name;
  });
}

/** A plot that is moved to the left shows each value before it was known. */
export function offsetWarnings(plots: readonly Plot[], names: readonly string[]): string[] {
  const moved = plots.flatMap(({ offset }, index) => (offset < 0 ? `"${names[index]}" (${offset})` : []));
  if (moved.length === 0) return [];
  const effect = 'values stand on bars before those that gave them, and the latest bars have none';
  return [`A negative offset moves ${moved.join(', ')} to the left, as on a chart: ${effect}.`];
}

/** The last of a run's `log.*` messages as rows, with a warning if there were more. */
export function lastLogs({ logs }: RunResult, time: Float64Array) {
  const rows = logs.slice(-MAX_LOGS).map(({ bar, level, message }) => ({
    time: isoTime(time[bar]!),
    level,
    message: shorten(message, MAX_LOG_LENGTH),
  }));
  return { rows, warnings: logs.length > MAX_LOGS ? [`logs has only the last ${MAX_LOGS} messages.`] : [] };
}

/** Whether most of a plot's values are within a factor of two of the close. */
function followsPrice(values: Float64Array, close: Float64Array): boolean {
  let balance = 0;
  for (let bar = 0; bar < values.length; bar++) {
    const ratio = values[bar]! / close[bar]!;
    if (!Number.isNaN(ratio)) balance += ratio > 0.5 && ratio < 2 ? 1 : -1;
  }
  return balance >= 0;
}

/**
 * A run's plots on the market's own bars, of which the script did not see the first `skipped`.
 * An overlay's plot that is far from the prices would be out of sight among them, so it too goes beneath.
 */
export function plotLines(
  { plots }: RunResult,
  { bars, skipped }: { bars: Bars; skipped: number },
  isOverlay: boolean,
): PlotLine[] {
  const names = plotNames(plots);
  return plots.flatMap((plot, index) => {
    if (!plot.values?.some(Number.isFinite)) return [];
    const values = new Float64Array(bars.time.length).fill(Number.NaN);
    values.set(plot.values, skipped);
    return { name: names[index]!, values, pane: isOverlay && followsPrice(values, bars.close) ? undefined : 'Plots' };
  });
}

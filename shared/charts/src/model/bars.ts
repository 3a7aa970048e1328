import type { Bar, BarPanel } from '../figure.ts';
import { type Extent, extentOf, formatStat } from '../numbers.ts';

/** From zero to the furthest bar on either side. Undefined if no bar has a value. */
export function barRange(bars: readonly Bar[]): Extent | undefined {
  const extent = extentOf(bars.map(({ value }) => value));
  return extent && [Math.min(0, extent[0]), Math.max(0, extent[1])];
}

export const barColor = ({ isChange }: BarPanel, value: number) => (isChange ? (value < 0 ? 'down' : 'up') : 'main');

/** Bars with no unit may be amounts too, which keep their small digits. */
export const barFigure = ({ unit, isChange }: BarPanel, value: number | null) =>
  formatStat({ label: '', value, unit: unit || 'none', isChange });

/** Keeps the bar furthest from zero in each group of `size` neighbours. */
export function largestOfEach(bars: readonly Bar[], size: number): Bar[] {
  return Array.from({ length: Math.ceil(bars.length / size) }, (_, group) =>
    bars
      .slice(group * size, (group + 1) * size)
      .reduce((best, bar) => (Math.abs(bar.value ?? 0) > Math.abs(best.value || 0) ? bar : best)),
  );
}

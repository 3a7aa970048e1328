import type uPlot from 'uplot';
import { linearTicks, logTicks } from '../src/model/value-ticks.ts';
import { colors, FONT } from './theme.ts';

const TICK_SPACING = 46;
const NARROW_WIDTH = 520;

/** The same for every plot of a width, so that their time axes line up. */
const valueAxisWidth = (width: number) => (width < NARROW_WIDTH ? 56 : 72);

export const axisStyle = (): uPlot.Axis => ({
  font: FONT,
  stroke: colors.muted,
  grid: { stroke: colors.grid, width: 1 },
  ticks: { show: false },
});

/** Stands on the right, beside the latest values. */
export function valueAxis(width: number, unit: string, isLog = false): uPlot.Axis {
  const ticksOf = ({ scales, height }: uPlot) => {
    const count = Math.max(3, Math.round(height / TICK_SPACING));
    return (isLog ? logTicks : linearTicks)([scales.y?.min ?? 0, scales.y?.max ?? 1], count, unit);
  };
  return {
    ...axisStyle(),
    side: 1,
    gap: 6,
    size: valueAxisWidth(width),
    splits: (plot) => ticksOf(plot).map(({ value }) => value),
    filter: (_, splits) => splits,
    values: (plot) => ticksOf(plot).map(({ label }) => label),
  };
}

import { groupBy } from '@marketglass/core/collections';
import { drawdownsOf } from '@marketglass/performance/drawdowns';
import type { Equity, Figure, Plot, Prices, Stat, Trade, Values } from '../figure.ts';
import { columnOf, formatChange } from '../numbers.ts';

export const startOf = ({ startingBalance, values }: Equity) => startingBalance ?? values[0] ?? 0;

/** Percent from the peak, never above zero. */
export function underwater(equity: Equity): Float64Array {
  const { drawdownPct, values } = equity;
  const depths = drawdownPct ? columnOf(drawdownPct).slice() : drawdownsOf(columnOf(values), startOf(equity));
  for (let at = 0; at < depths.length; at++) depths[at] = 0 - Math.abs(depths[at] ?? 0);
  return depths;
}

export function withReturn(name: string, values: Values, start: number): string {
  const change = 100 * ((values[values.length - 1] ?? Number.NaN) / start - 1);
  return Number.isFinite(change) ? `${name} ${formatChange(change)}` : name;
}

export const withUnit = (title: string, unit?: string | null) =>
  unit && !title.endsWith(unit) ? `${title} (${unit})` : title;

export const equityTitle = ({ currency }: Figure) => withUnit('Equity', currency || 'currency not stated');

export const statLabel = ({ label, unit }: Stat) => (unit === '%' ? label : withUnit(label, unit));

export const isWin = ({ pnl }: Trade) => (pnl ?? 0) > 0;

export const isTradeOf = (prices: Prices, { symbol = prices.symbol }: Trade) => symbol === prices.symbol;

/** A plot with its place among its symbol's, which gives its colour. */
export type PlacedPlot = Plot & { place: number };

/** The plots that lie over the candles, and the panes of the others. */
export function panesOf({ plots = [] }: Prices): { overlays: PlacedPlot[]; panes: [string, PlacedPlot[]][] } {
  const placed = plots.map((plot, place) => ({ ...plot, place }));
  const beneath = placed.filter(({ pane }) => pane !== undefined);
  return {
    overlays: placed.filter(({ pane }) => pane === undefined),
    panes: [...groupBy(beneath, ({ pane = '' }) => pane)],
  };
}

import uPlot from 'uplot';
import type { Trade } from '../src/figure.ts';
import { isWin } from '../src/model/run.ts';
import { colors } from './theme.ts';

/** A position on the time axis, and a value. */
export type Place = [position: number, value: number];

export interface MarkedTrade {
  trade: Trade;
  entry: Place | undefined;
  exit: Place | undefined;
}

/** With less room than this for each trade, marks would hide what they are drawn on, and become a strip of ticks. */
const MIN_PIXELS_A_TRADE = 12;

const colorOf = (trade: Trade) => (isWin(trade) ? colors.up : colors.down);

function pixelsOf(plot: uPlot, [position, value]: Place): [x: number, y: number] {
  return [plot.valToPos(position, 'x', true), plot.valToPos(value, 'y', true)];
}

function drawMarks(plot: uPlot, { trade, entry, exit }: MarkedTrade, isJoined: boolean): void {
  const { ctx } = plot;
  const unit = uPlot.pxRatio;
  ctx.lineWidth = 1.2 * unit;
  if (isJoined && entry && exit) {
    ctx.beginPath();
    ctx.moveTo(...pixelsOf(plot, entry));
    ctx.lineTo(...pixelsOf(plot, exit));
    ctx.setLineDash([3 * unit, 3 * unit]);
    ctx.strokeStyle = colors.muted;
    ctx.stroke();
    ctx.setLineDash([]);
  }
  if (entry) {
    // The tip touches the price, from below for a long and from above for a short.
    const [x, y] = pixelsOf(plot, entry);
    const base = y + (trade.side === 'long' ? 10 : -10) * unit;
    ctx.beginPath();
    ctx.moveTo(x, y);
    ctx.lineTo(x + 5.5 * unit, base);
    ctx.lineTo(x - 5.5 * unit, base);
    ctx.closePath();
    ctx.strokeStyle = colors.paper;
    ctx.fillStyle = colors.ink;
    ctx.stroke();
    ctx.fill();
  }
  if (exit) {
    ctx.beginPath();
    ctx.arc(...pixelsOf(plot, exit), 4.2 * unit, 0, 2 * Math.PI);
    ctx.fillStyle = colorOf(trade);
    ctx.strokeStyle = colors.ink;
    ctx.fill();
    ctx.stroke();
  }
}

/** A tick for each trade that closed: winners above, losers below. */
function drawStrip(plot: uPlot, marked: MarkedTrade[]): void {
  const unit = uPlot.pxRatio;
  for (const { trade, exit } of marked) {
    if (!exit) continue;
    const x = Math.floor(plot.valToPos(exit[0], 'x', true));
    plot.ctx.fillStyle = colorOf(trade);
    plot.ctx.fillRect(x, (isWin(trade) ? 0 : 5) * unit, unit, 4 * unit);
  }
}

/** `isJoined` draws a line from each entry to its exit. The selected trade is marked however many others there are. */
export function drawTrades(plot: uPlot, all: MarkedTrade[], selected: Trade | undefined, isJoined: boolean): void {
  const from = plot.scales.x?.min ?? 0;
  const to = plot.scales.x?.max ?? 0;
  const inView = all.filter(
    ({ entry, exit }) => ((entry ?? exit)?.[0] ?? Infinity) <= to && ((exit ?? entry)?.[0] ?? from) >= from,
  );
  const areMany = inView.length * MIN_PIXELS_A_TRADE * uPlot.pxRatio > plot.bbox.width;
  if (areMany) drawStrip(plot, inView);
  for (const marked of inView) {
    if (!areMany || marked.trade === selected) drawMarks(plot, marked, isJoined);
  }
}

/** Shades the time for which a trade was held. */
export function drawHolding(plot: uPlot, trade: Trade, [from, to]: [number, number]): void {
  const { ctx, bbox } = plot;
  const left = plot.valToPos(from, 'x', true);
  ctx.globalAlpha = 0.08;
  ctx.fillStyle = colorOf(trade);
  ctx.fillRect(left, bbox.top, Math.max(uPlot.pxRatio, plot.valToPos(to, 'x', true) - left), bbox.height);
  ctx.globalAlpha = 1;
}
